package io.paylake.diagnostics.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.common.Times;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.warehouse.Configs;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TimeZoneAdviceTest {
  private final Config config = Configs.in(Path.of("shop"));
  private final BlockConfig payments = config.firstBlock(Input.PAYMENTS);

  @Test
  void promptPaymentsThatAreAZoneAwayAreNoticed() {
    assertThat(TimeZoneAdvice.betweenInputs(config, payments, minutes(481, 482, 485, 3)))
        .get()
        .asString()
        .contains("about 8h after their orders", "orders.time-zone", "payments.time-zone");
    assertThat(
            TimeZoneAdvice.againstWriteTimes(
                config.firstBlock(Input.ORDERS), minutes(-330, -331, -329)))
        .get()
        .asString()
        .contains("330m before when their messages were written")
        .doesNotContain("payments");
  }

  @Test
  void promptSlowOrScatteredPaymentsAreNot() {
    assertThat(TimeZoneAdvice.betweenInputs(config, payments, minutes())).isEmpty();
    assertThat(TimeZoneAdvice.betweenInputs(config, payments, minutes(1, 2, 5))).isEmpty();
    assertThat(TimeZoneAdvice.betweenInputs(config, payments, minutes(2880, 2881, 2882))).isEmpty();
    assertThat(TimeZoneAdvice.betweenInputs(config, payments, minutes(70, 200, 481, 900, 1300)))
        .isEmpty();
  }

  private static List<Long> minutes(long... values) {
    return LongStream.of(values).map(value -> value * Times.MINUTE).boxed().toList();
  }
}
