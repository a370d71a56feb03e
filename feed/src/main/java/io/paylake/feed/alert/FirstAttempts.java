package io.paylake.feed.alert;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.answer.Rules;
import io.paylake.feed.alert.StepCounts.Attempts;
import io.paylake.feed.alert.StepCounts.Traits;
import io.paylake.ingest.element.PackedFact;
import io.paylake.warehouse.erasure.ErasedUsers;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Counts each order's first attempt with each combination of dimensions. Those are independent of
 * one another, as the detector's test assumes. Duplicates and one customer's retries are not.
 */
final class FirstAttempts {
  static final int MOST_PENDING = 30_000;
  private static final int MOST_IN_A_GENERATION = 200_000;
  private static final int LONGEST_VALUE = 200;
  private static final int LONGEST_CODE = 100;

  /** How long a counted attempt is remembered, and so how far behind one may come and count. */
  private static final long MEMORY_MILLIS = 10 * Times.MINUTE;

  private final Rules rules;
  private final ErasedUsers erased;
  private final AdaptiveSample sample = new AdaptiveSample();
  private final Long2ObjectMap<First> pending = new Long2ObjectOpenHashMap<>();
  private LongSet counted = new LongOpenHashSet();
  private LongSet countedEarlier = new LongOpenHashSet();
  private long generationStart = Times.NONE;
  private long closedUntil = Times.NONE;

  private record First(long time, Traits traits) {}

  FirstAttempts(Rules rules, ErasedUsers erased) {
    this.rules = rules;
    this.erased = erased;
  }

  void add(int shard, PackedFact packed) {
    int idHash = packed.idHash();
    if (packed.time() + MEMORY_MILLIS < closedUntil
        || !sample.admits(idHash, packed.time())
        || !(packed.fact() instanceof Payment attempt)
        || rules.isOverdueUpdate(attempt)) {
      return;
    }
    long key = AdaptiveSample.key(idHash, 131 * attempt.dimensions().hashCode() + shard);
    First known = pending.get(key);
    if (known == null
        ? !counted.contains(key) && !countedEarlier.contains(key)
        : attempt.time() < known.time()) {
      pending.put(key, new First(attempt.time(), traitsOf(attempt)));
    }
    if (pending.size() > MOST_PENDING) {
      sample.halve();
      pending.keySet().removeIf((long each) -> !sample.holds(each));
    }
  }

  private Traits traitsOf(Payment attempt) {
    Dimensions shown = erased.hide(Input.PAYMENTS, attempt.dimensions());
    @Nullable String[] values = new String[shown.size()];
    for (int place = 0; place < values.length; place++) {
      // A value that was cut short could not be recognised when its user is erased.
      String value = shown.get(place);
      values[place] = value == null || value.length() > LONGEST_VALUE ? null : value;
    }
    return new Traits(
        Dimensions.of(values),
        attempt.failed(),
        StringUtils.abbreviate(attempt.failureCode(), LONGEST_CODE));
  }

  /** Gives the steps up to a time. An attempt whose step was given before joins the next one. */
  void close(long until, Consumer<StepCounts> out) {
    if (until > generationStart + MEMORY_MILLIS || counted.size() > MOST_IN_A_GENERATION) {
      countedEarlier = counted;
      counted = new LongOpenHashSet();
      generationStart = until;
    }
    if (pending.size() < MOST_PENDING / 4) {
      sample.grow(closedUntil, 0);
    }
    Map<Long, Map<Traits, Long>> steps = new HashMap<>();
    for (var entries = pending.long2ObjectEntrySet().iterator(); entries.hasNext(); ) {
      Long2ObjectMap.Entry<First> entry = entries.next();
      First first = entry.getValue();
      if (first.time() < until) {
        counted.add(entry.getLongKey());
        if (sample.isComplete(entry.getLongKey(), first.time())) {
          long end = StepCounts.endOf(Math.max(first.time(), closedUntil));
          steps
              .computeIfAbsent(end, unused -> new HashMap<>())
              .merge(first.traits(), 1L, Long::sum);
        }
        entries.remove();
      }
    }
    steps.forEach((end, counts) -> out.accept(new StepCounts(end, asList(counts), Trials.NONE)));
    closedUntil = until;
  }

  private static List<Attempts> asList(Map<Traits, Long> counts) {
    return counts.entrySet().stream()
        .map(each -> new Attempts(each.getKey(), each.getValue()))
        .toList();
  }
}
