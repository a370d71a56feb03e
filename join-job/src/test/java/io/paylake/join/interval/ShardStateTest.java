package io.paylake.join.interval;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.payment;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.ingest.element.ShardBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.junit.jupiter.api.Test;

class ShardStateTest {
  /** Each closing unpacks what it is handed, so a whole day each time would be quadratic. */
  @Test
  void aClosingIsHandedOneWindowOfAnIdThatIsPaidAllDay() throws Exception {
    var slices = new PriorityQueue<>(Slice.BY_CLOSING);
    var heapOnly = new BlockStore(null, null, Long.MAX_VALUE);
    var shard = new ShardState(0, new SliceSchedule(Rules.DEFAULT), heapOnly, slices::add);
    var builder = new ShardBatch.Builder();
    for (int second = 0; second < 86_400; second++) {
      builder.add(
          payment("0", "p" + second, at("00:00") + second * 1_000L, 1),
          new SourcePosition("topic-0", second, Times.NONE));
    }
    List<ShardBatch> batches = new ArrayList<>();
    builder.flush(batches::add);
    for (ShardBatch.Cursor record = batches.get(0).cursor(); record.next(); ) {
      shard.add(record, record.idHash(), null);
    }

    int handed = 0;
    for (BlockCursor entries = shard.take(slices.remove()); entries.next(); ) {
      handed++;
    }
    assertThat(handed).isBetween(690, 720);
  }
}
