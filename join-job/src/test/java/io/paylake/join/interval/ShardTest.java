package io.paylake.join.interval;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.delivery.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.junit.jupiter.api.Test;

class ShardTest {
  /** Each closing unpacks what it is handed, so a whole day each time would be quadratic. */
  @Test
  void aClosingIsHandedOneWindowOfAnIdThatIsPaidAllDay() throws Exception {
    var slices = new PriorityQueue<>(Slice.BY_CLOSING);
    var heapOnly = new BlockStore(null, null, Long.MAX_VALUE);
    var shard = new Shard(0, new Schedule(Rules.DEFAULT), heapOnly, slices::add);
    var builder = new Batch.Builder();
    for (int second = 0; second < 86_400; second++) {
      builder.add(
          payment("0", "p" + second, at("00:00") + second * 1_000L, 1),
          new SourcePosition("topic-0", second, Times.NONE));
    }
    List<Batch> batches = new ArrayList<>();
    builder.flush(batches::add);
    for (Batch.Cursor record = batches.get(0).cursor(); record.next(); ) {
      shard.file(record, null);
    }

    int handed = 0;
    for (Entries entries = shard.close(slices.remove()); entries.next(); ) {
      handed++;
    }
    assertThat(handed).isBetween(690, 720);
  }
}
