package io.paylake.feed.alert;

import io.paylake.common.config.AlertsConfig;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** The detector as a Flink operator. A checkpoint holds its baselines, and waits for no message. */
final class AlertOperator extends AbstractStreamOperator<String>
    implements OneInputStreamOperator<AlertUpdate, String> {
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

  private final @Nullable AlertsConfig destination;
  private final AlertSettings settings;
  private final ZoneId zone;
  private final ErasedUsers erased;
  private final Path journalFolder;

  private transient ListState<byte[]> state;
  private transient IncidentDetector detector;
  private transient ErasedSegments segments;
  private transient AlertText text;
  private transient @Nullable Outbox outbox;
  private transient Announcer announcer;

  AlertOperator(
      @Nullable AlertsConfig destination,
      AlertSettings settings,
      ZoneId zone,
      ErasedUsers erased,
      Path journalFolder) {
    this.destination = destination;
    this.settings = settings;
    this.zone = zone;
    this.erased = erased;
    this.journalFolder = journalFolder;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    var descriptor = new ListStateDescriptor<>("alerts-1", BytePrimitiveArraySerializer.INSTANCE);
    state = context.getOperatorStateStore().getListState(descriptor);
    segments = new ErasedSegments(erased, settings.dimensions());
    detector = new IncidentDetector(settings);
    for (byte[] saved : state.get()) {
      detector.restore(saved, segment -> !segments.hide(segment).equals(segment));
    }
    text = new AlertText(EarlyPayments.periodMillis(settings.rules()), zone);
    MetricGroup metrics = getMetricGroup().addGroup("paylake");
    announcer =
        destination == null
            ? new Announcer(settings, detector, AlertJournal.Entry.EMPTY, Announcer.Listener.NONE)
            : announcerTo(new Webhook(destination.webhook(), REQUEST_TIMEOUT), metrics);
  }

  private Announcer announcerTo(Webhook webhook, MetricGroup metrics) {
    var journal = new AlertJournal(journalFolder);
    AlertJournal.Entry last = journal.read().map(segments::hide);
    var messages = new Outbox(journal, last, webhook, new SlackMessage(text)::bodyOf, FIRST_PAUSE);
    outbox = messages;
    metrics.gauge("openIncidents", messages::open);
    metrics.gauge("unsentAlerts", messages::unsent);
    return new Announcer(settings, detector, last, messages);
  }

  @Override
  public void processElement(StreamRecord<AlertUpdate> element) {
    announcer.accept(element.getValue(), System.currentTimeMillis());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    for (Incident incident : announcer.open()) {
      output.collect(new StreamRecord<>(text.of(segments.hide(incident))));
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state.update(List.of(detector.toBytes()));
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(outbox);
    super.close();
  }
}
