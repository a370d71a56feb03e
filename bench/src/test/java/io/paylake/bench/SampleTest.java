package io.paylake.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SampleTest {
  private static String format(Double... runs) {
    return Sample.of(List.of(runs), run -> run).format(1);
  }

  @Test
  void givesTheMedianAndTheExtremes() {
    assertThat(format(2.0)).isEqualTo("2.0");
    assertThat(format(9.0, 1.0, 2.0)).isEqualTo("2.0 (1.0-9.0)");
    assertThat(format(9.0, 1.0, 2.0, 3.0)).isEqualTo("2.5 (1.0-9.0)");
  }
}
