package io.paylake.feed.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Dimensions;
import io.paylake.common.Payment;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.answer.Rules;
import io.paylake.common.config.Config;
import io.paylake.ingest.element.ShardBatch;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErasedSegmentsTest {
  private static ErasedUsers erased;

  @BeforeAll
  static void eraseAnn(@TempDir Path folder) {
    String yaml =
        """
        orders: {files: o.csv}
        payments: {files: p.csv, dimensions: {provider: provider, payer: user_id}}
        warehouse: {path: w}
        """;
    Config config = Config.parse(yaml, folder.resolve("paylake.yaml"), Map.of());
    try (Warehouse warehouse = Warehouse.openForWriting(config)) {
      erased = ErasedUsers.adding(List.of("ann"), warehouse);
    }
  }

  @Test
  void anAttemptIsCountedUnderThePseudonym() {
    var builder = new ShardBatch.Builder();
    builder.add(
        new Payment("o1", null, 1, "EUR", Dimensions.of("adyen", "ann"), 0, Version.EVENT),
        new SourcePosition("topic-0", 0, Times.NONE));
    var attempts = new FirstAttempts(Rules.DEFAULT, erased);
    builder.flush(
        batch -> {
          for (ShardBatch.Cursor record = batch.cursor(); record.next(); ) {
            attempts.add(batch.shard(), record);
          }
        });
    List<StepCounts> steps = new ArrayList<>();
    attempts.close(Times.MINUTE, steps::add);

    assertThat(steps.get(0).attempts().get(0).traits().dimensions().toString())
        .matches("\\[adyen, erased-\\w+]");
  }

  @Test
  void anIncidentFromBeforeTheErasureLosesTheIdAndAnotherDimensionKeepsItsValue() {
    var segments = new ErasedSegments(erased, List.of("provider", "payer"));
    var fall = new Incident.Fall(new Segment("payer", "ann"), Trials.NONE, 0.8, null);
    var incident = new Incident(Incident.Kind.SUCCESS_RATE, 0, 1, fall, List.of(), null);

    assertThat(segments.hide(incident).fall().segment().value()).startsWith("erased-");
    assertThat(segments.hide(new Segment("provider", "ann")).value()).isEqualTo("ann");
  }
}
