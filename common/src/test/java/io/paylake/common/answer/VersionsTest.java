package io.paylake.common.answer;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static io.paylake.common.Times.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.CompositeId;
import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.Version.Kind;
import io.paylake.common.answer.OrderMatcher.Repeat;
import io.paylake.common.codec.FactCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which version of a row stands, and what the other is called. */
class VersionsTest {

  private static final long TEN = at("10:00");

  private record Given(Fact fact) implements OrderMatcher.Item {}

  /**
   * A version is its kind, the minutes after 10:00 at which it changed, its position and its file.
   */
  @ParameterizedTest
  @CsvSource({
    "UPDATE 10 1 0,  INSERT 0 9 0,    SUPERSEDED",
    "INSERT 0 1 0,   UPDATE 11 2 0,   SUPERSEDED",
    "UPDATE 0 1 0,   INSERT 0 2 0,    SUPERSEDED",
    "UPDATE 5 2 0,   UPDATE 5 1 0,    SUPERSEDED",
    "UPDATE 11 1 0,  UPDATE 12 2 0,   SUPERSEDED",
    "INSERT 900 1 0, SNAPSHOT 5 2 0,  SUPERSEDED",
    "INSERT 0 1 0,   SNAPSHOT 5 2 0,  SUPERSEDED",
    "SNAPSHOT 99 1 0, EXPORT - - 1,   SUPERSEDED",
    "SNAPSHOT 99 1 0, UPDATE 50 2 0,  SUPERSEDED",
    "EXPORT - - 1,   UPDATE 11 1 0,   SUPERSEDED",
    "EXPORT - - 2,   EXPORT - - 1,    SUPERSEDED",
    "EXPORT 5 1 1,   EXPORT 11 1 2,   SUPERSEDED",
    "EXPORT 11 1 2,  EXPORT 11 1 1,   SUPERSEDED",
    "UPDATE 5 1 0,   EVENT - - 0,     SUPERSEDED",
    "EVENT - - 0,    EXPORT - - 1,    CONFLICT"
  })
  void anOrder(String stands, String yields, Repeat kind) {
    assertStands(
        order("o", TEN, 9).withVersion(version(stands)),
        order("o", TEN, 1).withVersion(version(yields)),
        kind);
  }

  @ParameterizedTest
  @CsvSource({
    "UPDATE 1 1 0,   1,  UPDATE 99999 2 0, 99999",
    "UPDATE 5 1 0,   5,  UPDATE 60 2 0,    1",
    "INSERT 900 1 0, 1,  SNAPSHOT 5 2 0,   1",
    "UPDATE 5 2 0,   5,  SNAPSHOT 5 1 0,   5",
    "SNAPSHOT 5 1 0, 5,  UPDATE 60 2 0,    60",
    "SNAPSHOT 900 1 0, 5, EXPORT 5 - 1,    5",
    "UPDATE 6 1 0,   5,  EXPORT - - 1,     5",
    "EXPORT - - 2,   5,  EXPORT - - 1,     5"
  })
  void aPayment(String stands, long standsAt, String yields, long yieldsAt) {
    assertStands(
        payment("o", "p", TEN + standsAt * MINUTE, 9).withVersion(version(stands)),
        payment("o", "p", TEN + yieldsAt * MINUTE, 1).withVersion(version(yields)),
        Repeat.SUPERSEDED);
  }

  @Test
  void aTouchLongAfterItsCreationDoesNotMakeAnExportedPaymentLate() {
    long touchedAt = TEN + 300 * MINUTE;
    assertStands(
        payment("o", TEN).withVersion(version("EXPORT 0 - 1")),
        payment("o", touchedAt)
            .withVersion(new Version(Kind.UPDATE, touchedAt, 1, FileState.NONE, TEN, false)),
        Repeat.SUPERSEDED);
  }

  @ParameterizedTest
  @CsvSource({
    "INSERT 180 2 0,RECURRENCE",
    "SNAPSHOT 900 2 0,RECURRENCE",
    "EXPORT 900 2 1,RECURRENCE",
    "UPDATE 180 2 0,RECURRENCE",
    "UPDATE 185 2 0,SUPERSEDED"
  })
  void atAnotherTimeOnlyALaterChangeIsAVersionOfTheOrder(String later, Repeat kind) {
    assertStands(
        order("o", TEN).withVersion(version("UPDATE 5 1 0")),
        order("o", TEN + 180 * MINUTE).withVersion(version(later)),
        kind);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1000})
  void anExportInWholeSecondsYieldsToTheChangeLog(long rounded) {
    assertStands(
        order("o", TEN + 750).withVersion(version("UPDATE 5 1 0")),
        order("o", TEN + rounded).withVersion(version("EXPORT - - 1")),
        Repeat.SUPERSEDED);
  }

  @Test
  void aPaymentWithNoIdIsReplacedByItsOwnFileAloneAndAPlainOneMayUseItsIdAgain() {
    Fact first = payment("o", null, TEN, 12).withVersion(Version.exportedIn(new FileState(1, 1)));
    Fact again = payment("o", null, TEN, 1299).withVersion(Version.exportedIn(new FileState(1, 2)));
    Fact other = again.withVersion(Version.exportedIn(new FileState(2, 2)));

    assertStands(again, first, Repeat.SUPERSEDED);
    assertThat(repeats(first, other)).isEmpty();
    assertThat(repeats(payment("o", TEN), payment("o", TEN + Times.DAY + 1))).isEmpty();
  }

  @Test
  void differentPartsNeverGiveOneCompositeId() {
    List<String> texts = List.of("a", "|", "\\", "a|", "|a", "a\\", "\\|", "a-b");
    assertThat(
            texts.stream()
                .flatMap(left -> texts.stream().map(right -> CompositeId.of(List.of(left, right)))))
        .doesNotHaveDuplicates()
        .contains("a|a-b");
  }

  private static void assertStands(Fact stands, Fact yields, Repeat kind) {
    assertThat(repeats(stands, yields))
        .isEqualTo(repeats(yields, stands))
        .isEqualTo(Map.of(yields, kind));
    assertThat(FactCodec.INSTANCE.fromBytes(FactCodec.INSTANCE.toBytes(stands))).isEqualTo(stands);
  }

  private static Map<Fact, Repeat> repeats(Fact... facts) {
    Map<Fact, Repeat> repeats = new HashMap<>();
    new Repeats<Given>(Rules.DEFAULT, (left, right) -> 0)
        .remove(
            new ArrayList<>(Stream.of(facts).map(Given::new).toList()),
            (record, kind) -> repeats.put(record.fact(), kind));
    return repeats;
  }

  private static Version version(String text) {
    String[] parts = text.split(" ");
    int file = Integer.parseInt(parts[3]);
    return new Version(
        Kind.valueOf(parts[0]),
        parts[1].equals("-") ? Times.NONE : TEN + Long.parseLong(parts[1]) * MINUTE,
        parts[2].equals("-") ? Version.NO_POSITION : Long.parseLong(parts[2]),
        new FileState(file, file),
        Times.NONE,
        false);
  }
}
