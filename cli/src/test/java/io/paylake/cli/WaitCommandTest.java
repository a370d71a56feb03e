package io.paylake.cli;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.FlaggedTime.Flag;
import io.paylake.warehouse.Shop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitCommandTest {
  @TempDir Path folder;

  @Test
  void waitHoldsForOpenSuspectAndUnreconciledHours() {
    try (var shop = new Shop(folder)) {
      shop.store(order("a", at("09:00")))
          .progress()
          .seal(at("09:00"), at("09:00"))
          .seal(at("10:00"), at("10:00"), Flag.SUSPECT);
      String until = "--until=2026-03-02T11:00";

      assertThat(Cli.on(shop, "wait", "--until=2026-03-02 10:00", "--timeout=0").status()).isZero();
      assertThat(Cli.on(shop, "wait", "--until=2026-03-02T11:00:01Z", "--timeout=50ms").err())
          .contains("sealed time ends at 2026-03-02T11:00:00Z");
      Cli.Result held = Cli.on(shop, "wait", until, "--timeout=0");
      assertThat(held.err()).contains("10:00:00Z is suspect", "--accept");
      assertThat(held.status()).isEqualTo(1);

      shop.reconciled(at("10:00"), true);
      assertThat(Cli.on(shop, "wait", until, "--timeout=0").status()).isZero();
      assertThat(Cli.on(shop, "wait", until, "--reconciled", "--timeout=0").err())
          .contains("09:00:00Z is not reconciled");
      shop.reconciled(at("09:00"), false);
      assertThat(Cli.on(shop, "wait", until, "--reconciled").status()).isZero();
      assertThat(Cli.on(shop, "wait", "--until=tomorrow").status()).isEqualTo(2);
    }
  }
}
