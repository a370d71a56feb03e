package io.paylake.common.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void alignsFiguresRightAndWideTextByItsWidth() {
    var table = new TextTable("region", "orders").row("上海", 12_345L).row("a\nb", null);

    assertThat(table.toString().lines())
        .containsExactly("region  orders", "------  ------", "上海    12,345", "a b");
  }
}
