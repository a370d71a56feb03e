package io.paylake.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.StateCodec;
import io.paylake.ingest.flink.CodecSerializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State that one version of a codec wrote is restored under another, by Flink's real backends. */
class StateMigrationTest {
  /** A class of an earlier release, which no longer exists when its state is restored. */
  private static final class Released implements StateCodec<String> {
    private final int version;

    Released(int version) {
      this.version = version;
    }

    @Override
    public String id() {
      return "price";
    }

    @Override
    public int version() {
      return version;
    }

    @Override
    public void write(String price, ByteWriter out) {
      out.writeUnsigned(Long.parseLong(price));
    }

    @Override
    public String read(ByteReader in, int version) {
      return Long.toString(in.readUnsigned());
    }
  }

  /** Version 2 has another class name, and adds a currency. */
  public static final class Current implements StateCodec<String> {
    @Override
    public String id() {
      return "price";
    }

    @Override
    public int version() {
      return 2;
    }

    @Override
    public void write(String price, ByteWriter out) {
      out.writeText(price);
    }

    @Override
    public String read(ByteReader in, int version) {
      return version == 1 ? in.readUnsigned() + " EUR" : in.readText();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEarlierVersionIsMigratedAndSavedAgain(boolean rocksDb) throws Exception {
    var first = run(new Released(1), rocksDb, null, "5");
    var second = run(new Current(), rocksDb, first.state, "7 USD");
    var third = run(new Current(), rocksDb, second.state, "9 GBP");

    String all = "[5 EUR, 7 USD, 9 GBP]";
    assertThat(third.output).containsExactly("keyed " + all, "operator " + all);
  }

  @Test
  void aLaterVersionIsRefusedAndNotMisread() throws Exception {
    var later = run(new Released(3), false, null, "5");

    assertThatThrownBy(() -> run(new Current(), false, later.state, "7 USD"))
        .hasStackTraceContaining("a later paylake wrote this state, with version 3 of price");
  }

  /** Savepoints of every release hold these ids, so an entry may be added but never changed. */
  @Test
  void theReleasedIdsAreAllKnown() {
    assertThat(ServiceLoader.load(StateCodec.class))
        .extracting(StateCodec::id)
        .doesNotHaveDuplicates()
        .contains(
            "io.paylake.join.clock.ClockState$Format",
            "io.paylake.join.commit.BooksCodec",
            "io.paylake.join.metrics.PartialTally$Format");
  }

  private record Run(OperatorSubtaskState state, List<String> output) {}

  private static Run run(
      StateCodec<String> codec, boolean rocksDb, OperatorSubtaskState saved, String price)
      throws Exception {
    try (var harness =
        new KeyedOneInputStreamOperatorTestHarness<Integer, String, String>(
            new Keeper(codec), any -> 0, Types.INT)) {
      harness.setStateBackend(
          rocksDb ? new EmbeddedRocksDBStateBackend() : new HashMapStateBackend());
      harness.setup(StringSerializer.INSTANCE);
      if (saved != null) {
        harness.initializeState(saved);
      }
      harness.open();
      harness.processElement(price, 0);
      return new Run(harness.snapshot(1, 1), harness.extractOutputValues());
    }
  }

  /** Adds each element to keyed state and to operator state, and emits what both hold. */
  private static final class Keeper extends AbstractStreamOperator<String>
      implements OneInputStreamOperator<String, String> {
    private final StateCodec<String> codec;
    private final Map<String, ListState<String>> states = new TreeMap<>();

    Keeper(StateCodec<String> codec) {
      this.codec = codec;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
      var prices = new ListStateDescriptor<>("prices", new CodecSerializer<>(codec));
      states.put("keyed", context.getKeyedStateStore().getListState(prices));
      states.put("operator", context.getOperatorStateStore().getListState(prices));
    }

    @Override
    public void processElement(StreamRecord<String> element) throws Exception {
      for (var state : states.entrySet()) {
        state.getValue().add(element.getValue());
        List<String> held = new ArrayList<>();
        state.getValue().get().forEach(held::add);
        output.collect(new StreamRecord<>(state.getKey() + " " + held));
      }
    }
  }
}
