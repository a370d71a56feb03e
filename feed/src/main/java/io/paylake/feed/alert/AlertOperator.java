package io.paylake.feed.alert;

import static org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

import io.paylake.common.config.AlertsConfig;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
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

  /**
   * Takes the journal's place where there is no webhook, and so nothing that could be sent twice.
   */
  private transient ListState<byte[]> openIncidents;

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
    var descriptor = new ListStateDescriptor<>("alerts-1", BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
    state = context.getOperatorStateStore().getListState(descriptor);
    segments = new ErasedSegments(erased, settings.dimensions());
    detector = new IncidentDetector(settings);
    for (byte[] saved : state.get()) {
      detector.restore(saved, segment -> !segments.hide(segment).equals(segment));
    }
    text = new AlertText(EarlyPayments.periodMillis(settings.rules()), zone);
    openIncidents =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>("open-incidents-1", BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    AlertJournal.Entry open = AlertJournal.Entry.EMPTY;
    for (byte[] saved : openIncidents.get()) {
      open = AlertJournal.Entry.fromJson(saved).map(segments::hide);
    }
    MetricGroup metrics = getMetricGroup().addGroup("paylake");
    announcer =
        destination == null
            ? new Announcer(settings, detector, open, Announcer.Listener.NONE)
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
      output.collect(new StreamRecord<>(text.asFound(segments.hide(incident))));
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state.update(List.of(detector.toBytes()));
    openIncidents.clear();
    if (destination == null && !announcer.open().isEmpty()) {
      openIncidents.add(
          new AlertJournal.Entry(detector.time(), announcer.open(), List.of()).toJson());
    }
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(outbox);
    super.close();
  }
}
