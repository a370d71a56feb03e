package io.paylake.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TruthComparisonTest {
  @Test
  void findsALostRowAndADoubledOne() {
    Traffic traffic = Traffic.shop().orders(20).build();
    List<Object> rows = new ArrayList<>();
    traffic.sales().forEach(sale -> rows.add(sale.verdict()));
    traffic.sales().forEach(sale -> rows.addAll(sale.payments()));
    assertThat(TruthComparison.of(traffic, rows.stream()).isExact()).isTrue();

    Object lost = rows.set(0, rows.get(1));

    assertThat(TruthComparison.of(traffic, rows.stream()))
        .isEqualTo(new TruthComparison(rows.size() - 1, List.of(lost), List.of(rows.get(1))));
  }
}
