package io.paylake.it.dashboard;

import static io.paylake.common.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.dashboard.Dashboard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;

/** The page under a mouse, a keyboard and a finger. */
class ControlsBrowserSuite {
  @RegisterExtension static final Browser BROWSER = new Browser();

  private static final String REGIONS = "[id='by-orders.region']";
  private static final int MOST_TABS = 200;

  private static Dashboard dashboard;

  @BeforeAll
  static void load(@TempDir Path folder) {
    dashboard = Browser.serve(AdelaideShop.loadedIn(folder).config());
  }

  @AfterAll
  static void stop() {
    dashboard.close();
  }

  private static boolean hasFocus(String selector) {
    return BROWSER.run("return document.activeElement.matches(arguments[0])", selector);
  }

  private static void tabTo(String selector) {
    for (int presses = 0; !hasFocus(selector); presses++) {
      assertThat(presses).as("presses of Tab on the way to " + selector).isLessThan(MOST_TABS);
      BROWSER.press(Keys.TAB);
    }
  }

  @Test
  void aValueFiltersEveryCardAndTheAddressHoldsTheView() {
    BROWSER.open(dashboard.address(), "range=7d");
    List<String> unfiltered = BROWSER.texts(".card .body");
    assertThat(BROWSER.texts(REGIONS + " tbody tr")).hasSize(12);

    BROWSER.follow(REGIONS, AdelaideShop.WORST_REGION);
    BROWSER.follow("#unpaid-users", "orders");
    List<String> filtered = BROWSER.texts(".card .body");
    assertThat(filtered).hasSameSizeAs(unfiltered).doesNotContainAnyElementsOf(unfiltered);
    BROWSER.inspect("filtered");

    BROWSER.driver().navigate().refresh();
    BROWSER.settle();
    assertThat(BROWSER.texts(".card .body")).isEqualTo(filtered);

    BROWSER.driver().navigate().back();
    BROWSER.driver().navigate().back();
    await(() -> assertThat(BROWSER.texts(".card .body")).isEqualTo(unfiltered));
  }

  @Test
  void aTableSortsAllItsRowsAndShowsThemOnRequest() {
    BROWSER.open(dashboard.address(), "range=all");
    BROWSER.follow(REGIONS, "rate");
    BROWSER.follow(REGIONS, "rate");
    assertThat(BROWSER.texts(REGIONS + " tbody tr").get(0)).startsWith(AdelaideShop.WORST_REGION);

    BROWSER.follow("#unpaid-users", "user");
    String more = BROWSER.texts("#unpaid-users .more").get(0);
    BROWSER.follow("#unpaid-users", "Show all");

    List<String> users = BROWSER.texts("#unpaid-users tbody a");
    assertThat(users).hasSizeGreaterThan(800).isSortedAccordingTo(Comparator.naturalOrder());
    assertThat(more).startsWith("8 of " + users.size() + " rows.");
  }

  @Test
  void aDragZoomsToTheStepsUnderIt() {
    BROWSER.open(dashboard.address(), "from=2026-04-01&to=2026-04-05");
    WebElement plot = BROWSER.find("#pay-rate .u-over");
    int quarter = plot.getSize().getWidth() / 4;

    new Actions(BROWSER.driver())
        .moveToElement(plot, 3 - quarter, 0)
        .clickAndHold()
        .moveToElement(plot, quarter - 3, 0)
        .release()
        .perform();

    BROWSER.see("#period", "2 Apr 2026 – 3 Apr 2026");
    assertThat(BROWSER.address())
        .isEqualTo("from=2026-04-02T00:00+10:30&to=2026-04-04T00:00+10:30");
  }

  @Test
  void theKeyboardReachesPeriodsChartValuesZoomFiltersAndSearch() {
    BROWSER.open(dashboard.address(), "day=2026-04-04");
    tabTo("[aria-label='The period after']");
    BROWSER.press(Keys.ENTER);
    BROWSER.see("#period", "5 Apr 2026");
    BROWSER.settle();

    tabTo("#pay-rate step-chart");
    BROWSER.press(Keys.HOME, Keys.PAGE_UP);
    BROWSER.see("#pay-rate .tip", "5 Apr 02:30 UTC+10:30 · reconciled", "Pay rate: ");
    new Actions(BROWSER.driver())
        .keyDown(Keys.SHIFT)
        .sendKeys(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
        .keyUp(Keys.SHIFT)
        .perform();
    BROWSER.see("#pay-rate .tip", "5 Apr 02:15 UTC+09:30");
    BROWSER.press(Keys.ENTER);
    BROWSER.settle();
    assertThat(BROWSER.address())
        .isEqualTo("from=2026-04-05T02:30+10:30&to=2026-04-05T02:30+09:30");
    BROWSER.see("#period", "02:30 UTC+10:30 – 02:30 UTC+09:30");

    tabTo("[id='by-payments.provider'] a[href$=amber]");
    BROWSER.press(Keys.ENTER);
    BROWSER.see(".filter", "provider: amber");

    BROWSER.settle();
    tabTo("[name=order]");
    BROWSER.press("o17", Keys.ENTER);
    BROWSER.see("#order", "Order o17", "Timeline");
  }

  @Test
  void aDayIsChosenInTheWarehousesZone() {
    BROWSER.open(dashboard.address(), "");
    tabTo("#other-period summary");
    BROWSER.press(Keys.ENTER);
    BROWSER.inspect("other-period");
    BROWSER.press(Keys.TAB, "04052026", Keys.ENTER);

    BROWSER.see("#period", "5 Apr 2026 Australia/Adelaide");
    BROWSER.settle();
    assertThat(BROWSER.steps("pay-rate")).hasSize(25 * 4);
  }

  @ParameterizedTest
  @CsvSource({
    "phone, day=2026-04-06&compare=week",
    "phone-user, range=7d&user=u7",
    "phone-order, order=o17",
    "phone-pipeline, tab=pipeline"
  })
  void onAPhoneNothingLiesOffItsCard(String name, String view) {
    BROWSER.becomePhone();
    BROWSER.open(dashboard.address(), view);

    List<String> outside =
        BROWSER.run(
            """
            const box = element => element.getBoundingClientRect();
            return [...document.querySelectorAll('.card :is(td, th, dd, a, p, step-chart)')]
              .filter(each => box(each).right > box(each.closest('.card')).right
                || each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0)
              .map(each => each.closest('.card').id + ': ' + each.textContent)""");
    assertThat(outside).isEmpty();
    assertThat(BROWSER.<Long>run("return document.documentElement.scrollWidth")).isEqualTo(360);
    BROWSER.inspect(name);
  }

  @Test
  void aTapReadsAChart() {
    BROWSER.becomePhone();
    BROWSER.open(dashboard.address(), "from=2026-03-20&to=2026-04-08");
    WebElement plot = BROWSER.find("#pay-rate .u-over");
    BROWSER.run("arguments[0].scrollIntoView({block: 'center'})", plot);

    new Actions(BROWSER.driver(), Duration.ZERO)
        .setActivePointer(PointerInput.Kind.TOUCH, "finger")
        .click(plot)
        .perform();

    BROWSER.see("#pay-rate .tip", "29 Mar 2026 · reconciled", "Pay rate: ");
  }

  @Test
  void aWrongAddressSaysWhyAndLeadsBack() {
    BROWSER.open(dashboard.address(), "orders.regoin=r1");
    BROWSER.see("#refusal", "Did you mean \"orders.region\"?");
    BROWSER.inspect("wrong-choice");
    BROWSER.follow("#refusal", "Go to the opening view");
    BROWSER.see("#pay-rate", "%");

    BROWSER.open(dashboard.address(), "order=no-such-order");
    BROWSER.see("#order", "no-such-order");
    BROWSER.inspect("unknown-order");

    BROWSER.driver().get(dashboard.address() + "no/such/page");
    BROWSER.inspect("wrong-page");
    BROWSER.find("main a").click();
    BROWSER.see("#pay-rate", "%");
  }
}
