package io.paylake.join.interval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrderSliceIndexTest {
  @Test
  void agreesWithAMapWhileItGrowsAndShrinks() {
    var random = new Random(1);
    int[] hashes = random.ints(5_000).toArray();
    hashes[0] = 0;
    hashes[1] = -1;
    var index = new OrderSliceIndex();
    Map<Integer, Slice> expected = new HashMap<>();
    List<Slice> open = new ArrayList<>();
    for (int round = 0; round < 400; round++) {
      open.add(new Slice(0, round));
      for (int puts = round % 100 < 30 ? 500 : random.nextInt(3); puts > 0; puts--) {
        int hash = hashes[random.nextInt(hashes.length)];
        Slice next = open.get(random.nextInt(open.size()));
        index.put(hash, next);
        expected.put(hash, next);
      }
      if (open.size() > 20) {
        Slice closed = open.remove(0);
        index.close(closed);
        expected.values().removeIf(next -> next == closed);
      }
      assertThat(hashes).matches(all -> agree(all, index, expected), "agree in round " + round);
    }
  }

  private static boolean agree(int[] hashes, OrderSliceIndex index, Map<Integer, Slice> expected) {
    return Arrays.stream(hashes).allMatch(hash -> index.get(hash) == expected.get(hash));
  }
}
