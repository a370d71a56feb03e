package io.paylake.warehouse.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Reject;
import io.paylake.common.SourcePosition;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErasedUsersTest {
  private static final List<String> IDS = List.of("u17", "zoë@example.org", "+4930123");

  @TempDir static Path folder;

  private static ErasedUsers users;
  private static Map<String, String> stored;

  @BeforeAll
  static void erase() {
    try (var shop = new Shop(folder)) {
      GuardedCommit commit = shop.warehouse().corrections().newCommit();
      ErasedUsers.adding(IDS, shop.warehouse()).addTo(commit);
      commit.commit();
      users = ErasedUsers.in(shop.warehouse());
      stored = shop.warehouse().corrections().iceberg().properties();
    }
  }

  @Test
  void eachUserHasOnePseudonymAndTheListNamesNone() {
    assertThat(IDS)
        .map(users::hide)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("erased-\\p{XDigit}{16}"));
    assertThat(users.hide(users.hide("u17"))).isEqualTo(users.hide("u17"));
    assertThat(users.hide("u170")).isEqualTo("u170");
    assertThat(stored.toString()).doesNotContain(IDS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "u17",
        "7,u17,x",
        "用户u17的",
        "{\"user\":\"zo\\u00eb@example.org\"",
        "tel:+4930123",
        "ｕ１７",
        "\0\1Xu17Y"
      })
  void aRejectThatHoldsAnIdLosesItsBytes(String raw) {
    assertThat(users.hide(reject(raw, "{}")).raw()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"u170", "xu17", "u17_b", "+49301234", ""})
  void oneThatHoldsItAsPartOfAWordKeepsThem(String raw) {
    assertThat(users.hide(reject(raw, "{}"))).isEqualTo(reject(raw, "{}"));
  }

  @Test
  void anIdInTheKafkaKeyCountsToo() {
    assertThat(users.hide(reject("cut off", "{\"utf8\":false,\"key\":\"dTE3\"}")).context())
        .isNull();
  }

  private static Reject reject(String raw, String context) {
    return new Reject(
        Input.ORDERS,
        "malformed",
        null,
        "It is not JSON.",
        UTF_8.encode(raw),
        UTF_8.encode(context),
        SourcePosition.UNKNOWN,
        null);
  }
}
