package io.paylake.diagnostics.setup;

import static io.paylake.common.text.TextTable.count;
import static java.util.Objects.requireNonNull;

import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.LiveConfig;
import io.paylake.feed.publish.FeedWriter;
import io.paylake.ingest.keys.SharedOrderIds;
import io.paylake.ingest.time.WatermarkGenerators;
import io.paylake.join.FlinkSettings;
import io.paylake.runtime.UnusableSource;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.AcceptedRepeats;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;

/** Tries a configuration without running it. */
public final class Check {

  /** With fewer rows, a sound topic or file may just hold nothing but failed payments. */
  private static final int ENOUGH_TO_JUDGE = 20;

  /** Two shops may reach the same order number hours apart, so their ids need a longer look. */
  private static final int ID_SAMPLE_FACTOR = 20;

  private static final int MANY_VALUES = 1_000;

  private final Config config;
  private final int sampleSize;
  private final int shown;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Map<BlockConfig, DecodedSample> samples = new LinkedHashMap<>();
  private final CheckFindings findings = new CheckFindings();

  public Check(Config config, int sampleSize, int shown, PrintWriter out, PrintWriter err) {
    this.config = config;
    this.sampleSize = sampleSize;
    this.shown = shown;
    this.out = out;
    this.err = err;
  }

  /** Returns the exit status. */
  public int run() {
    config.blocks().forEach(block -> findings.attempt(() -> checkBlock(block)));
    if (samples.keySet().containsAll(config.blocks(Input.ORDERS))) {
      new JoinCheck(config, samples, sampleSize, findings, out).run();
      findings.attempt(this::checkOrderIds);
    }
    findings.attempt(() -> FlinkSettings.check(config, new Configuration()));
    findings.attempt(this::checkWarehouse);
    findings.attempt(this::checkLive);
    return findings.conclude(config.file(), out, err);
  }

  private void checkBlock(BlockConfig block) {
    findings.attempt(
        () -> WatermarkGenerators.create(block.watermark(), Check.class.getClassLoader()));
    DecodedSample sample = DecodedSample.take(config, block, sampleSize);
    samples.put(block, sample);
    new SampleReport(config, block, sample).print(out, shown);

    String label = block.label();
    TimeZoneAdvice.againstWriteTimes(block, sample.writeLeads()).ifPresent(findings::warn);

    if (sample.rejected() > sample.usable()) {
      findings.fail(label + ": more rows are rejected than used. The reasons are above.");
    } else if (sample.rows() == 0) {
      findings.warn(label + " has no rows yet, so its mapping is untested.");
    } else if (sample.facts().isEmpty() && !sample.failures().isEmpty()) {
      findings.fail(
          "%s: every sampled attempt has failed. Look at %1$s.failed-when, which is tested before %1$s.where, or raise --sample."
              .formatted(label));
    } else if (sample.facts().isEmpty()) {
      findings.fail(
          "%s: every sampled row is filtered. Look at %1$s.where and %1$s.fields.time, or raise --sample."
              .formatted(label));
    } else if (sample.rejected() > 0) {
      findings.warn(
          label + ": " + count(sample.rejected()) + " of the sampled rows would be rejected.");
    }
    new SetbackCheck(config, block, sample, findings).run();
    if (!sample.facts().isEmpty()) {
      checkSources(block, sample);
      checkPaymentIds(block, sample);
      checkDimensions(block, sample);
      checkCreated(block.mapping().fields());
    }
  }

  private void checkDimensions(BlockConfig block, DecodedSample sample) {
    List<String> columns = config.dimensionColumns(block.input());
    String table = block.input() == Input.ORDERS ? "order_metrics" : "attempt_metrics";
    for (int index = 0; index < columns.size(); index++) {
      int column = index;
      long values =
          sample.facts().stream().map(fact -> fact.dimensions().get(column)).distinct().count();
      if (values > MANY_VALUES) {
        findings.warn(
            "%s.dimensions: %s has %s values in the sample. Each gets its own rows of %s, so a coarser field keeps that table small."
                .formatted(block.label(), columns.get(column), count(values), table));
      }
    }
  }

  private void checkCreated(FieldsConfig fields) {
    String time = requireNonNull(fields.field(Role.TIME));
    if (fields.timeIsLastModified() && Names.namesSuccess(time)) {
      findings.warn(
          ("%s makes \"%s\" a last-modified column, so that slow payments in a snapshot or an export count from their"
                  + " creation. If it is the true time of success, remove that key, or also set %s.")
              .formatted(fields.setting(Role.CREATED), time, fields.setting(Role.CHANGED)));
    }
  }

  private void checkSources(BlockConfig block, DecodedSample sample) {
    if (config.sharesFiles(block)) {
      return;
    }
    sample
        .unusable()
        .forEach(
            (name, rows) ->
                findings.add(
                    new UnusableSource(block, name, rows).describe(),
                    rows >= ENOUGH_TO_JUDGE || 10 * rows > sample.rows()));
  }

  /** Without an id, a payment is known by its time, which a touch of its row may change. */
  private void checkPaymentIds(BlockConfig block, DecodedSample sample) {
    FieldsConfig fields = block.mapping().fields();
    if (block.input() == Input.PAYMENTS
        && block.mapping().hasVersions()
        && !config.mayBeAllUnpaid(block)
        && sample.facts().stream().allMatch(payment -> payment.secondaryId() == null)) {
      findings.add(
          "%s has no value, so a payment whose row is updated may count twice. Name the row's key there."
              .formatted(fields.setting(Role.PAYMENT_ID)),
          fields.timeIsLastModified()
              || fields.fields(Role.TIME).equals(fields.fields(Role.CHANGED)));
    }
  }

  private void checkOrderIds() {
    int rows = (int) Math.min(Integer.MAX_VALUE, (long) ID_SAMPLE_FACTOR * sampleSize);
    SharedOrderIds.in(config, rows)
        .fault()
        .ifPresent(fault -> findings.add(fault, !repeatsAreAccepted()));
  }

  private boolean repeatsAreAccepted() {
    try (Warehouse warehouse = Warehouse.find(config).orElse(null)) {
      return warehouse != null && AcceptedRepeats.in(warehouse);
    }
  }

  private void checkLive() {
    LiveConfig live = config.live();
    if (live != null) {
      FeedWriter.probe(live);
      out.println("live: its destinations answer.");
    }
  }

  private void checkWarehouse() {
    Optional<Warehouse> found = Warehouse.find(config);
    if (found.isEmpty()) {
      out.println("warehouse: none yet; the first run creates it.");
      return;
    }
    try (Warehouse warehouse = found.get()) {
      warehouse.requireFit(config);
      out.println("warehouse: " + warehouse.describe() + " fits the configuration.");
    }
  }
}
