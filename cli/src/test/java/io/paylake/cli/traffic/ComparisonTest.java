package io.paylake.cli.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void findsALostRowAndADoubledOne() {
    Traffic traffic = Traffic.shop().orders(20).build();
    List<Object> rows = new ArrayList<>();
    traffic.sales().forEach(sale -> rows.add(sale.verdict()));
    traffic.sales().forEach(sale -> rows.addAll(sale.payments()));
    assertThat(Comparison.of(traffic, rows.stream()).isExact()).isTrue();

    Object lost = rows.set(0, rows.get(1));

    assertThat(Comparison.of(traffic, rows.stream()))
        .isEqualTo(new Comparison(rows.size() - 1, List.of(lost), List.of(rows.get(1))));
  }
}
