package io.paylake.analytics.query;

import static io.paylake.common.Facts.at;
import static io.paylake.common.Facts.order;
import static io.paylake.common.Facts.payment;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Input;
import io.paylake.warehouse.Shop;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.views.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/tables.md to what the tables and views are. */
class TablesPageTest {
  private static String page;
  private static Shop shop;
  private static Database database;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    page = Files.readString(Path.of("../docs/tables.md"));
    shop = new Shop(folder, "[region]");
    shop.store(
            order("paid", at("22:00")),
            payment("paid", at("22:01")),
            order("slow", at("22:00")),
            payment("slow", at("22:12")))
        .reject(Input.ORDERS)
        .progress()
        .seal(at("22:00"), at("23:00"))
        .reconciled(at("22:00"), false);
    database = Database.open(shop.config());
  }

  @AfterAll
  static void close() {
    database.close();
    shop.close();
  }

  @Test
  void everyCookbookQueryFindsSomething() {
    assertThat(Pattern.compile("(?s)```sql\n(.*?)```").matcher(page).results())
        .hasSizeGreaterThan(5)
        .allSatisfy(sql -> assertThat(database.rows(sql.group(1))).as(sql.group(1)).isNotEmpty());
  }

  @Test
  void everyColumnIsDescribedAsInItsTable() {
    for (TableName table : TableName.values()) {
      String rows =
          shop.warehouse().table(table).iceberg().schema().columns().stream()
              .filter(column -> !column.name().equals("region"))
              .filter(
                  column ->
                      table != TableName.FAILED_PAYMENTS
                          || shop.warehouse().payments().iceberg().schema().findField(column.name())
                              == null)
              .map(column -> describe("", column))
              .collect(joining());
      assertThat(page.contains(rows)).as("%s:%n%s", table.label(), rows).isTrue();
    }
  }

  @Test
  void everyViewsColumnsAreListed() {
    for (View view : EnumSet.complementOf(EnumSet.of(View.ORPHAN_PAYMENTS))) {
      try (ResultRows rows = database.stream("FROM " + view.label())) {
        assertThat(page).contains("| `" + String.join("`, `", rows.columns()) + "` |");
      }
    }
  }

  private static String describe(String prefix, NestedField column) {
    Type type = column.type();
    boolean structs = type.isListType() && type.asListType().elementType().isStructType();
    String name = prefix + column.name();
    String row =
        "| `%s` | %s%s | %s |\n"
            .formatted(
                name,
                structs ? "list of structs" : type.isNestedType() ? "`" + type + "`" : type,
                column.isOptional() ? ", or null" : "",
                column.doc());
    return structs
        ? type.asListType().elementType().asStructType().fields().stream()
            .map(member -> describe(name + ".", member))
            .collect(joining("", row, ""))
        : row;
  }
}
