package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.common.Facts;
import io.paylake.common.FileState;
import io.paylake.common.Version;
import io.paylake.warehouse.SampleShop;
import io.paylake.warehouse.Shop;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The page in headless Chromium. {@code .ci/browser} runs it. */
class BrowserSuite {
  private static ChromeDriver browser;

  @TempDir Path folder;

  @BeforeAll
  static void launch() {
    var options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments("--headless", "--disable-gpu", "--window-size=1400,1400")
            .addArguments("--disable-background-networking", "--disable-component-update")
            .addArguments("--disable-quic", "--disable-sync", "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    var driver = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver"));
    browser = new ChromeDriver(driver.withTimeout(Duration.ofMinutes(2)).build(), options);
    browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(2));
  }

  @AfterAll
  static void quit() {
    browser.quit();
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
  }

  /** Waits until an element holds a text. */
  private static WebElement see(String id, String text) {
    return browser.findElement(By.xpath("//*[@id='%s'][contains(., '%s')]".formatted(id, text)));
  }

  @Test
  void showsEveryPanelAndFollowsTheReadersChoices() {
    try (Shop shop = SampleShop.in(folder);
        var dashboard = Dashboard.start(shop.config(), 0)) {
      browser.manage().logs().get(LogType.BROWSER);
      browser.get(dashboard.address().toString());
      assertThat(see("rate", "60.0%").isDisplayed()).isTrue();
      see("users", "1distinct");
      see("amount", "120.00EUR");
      see("changes", "0.0% → 50.0%");
      see("rejects", "malformed");
      see("inputs", "10 ms / 200 ms / 3 s");
      assertThat(browser.findElements(By.cssSelector("#histogram div"))).hasSize(20);
      assertThat(browser.findElements(By.tagName("canvas"))).hasSize(5);

      see("debtors", SampleShop.MARKUP);
      see("breakdown", SampleShop.MARKUP);
      assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);

      var plot = browser.findElement(By.cssSelector("#rate-chart .u-over"));
      new Actions(browser).moveToElement(plot).perform();
      see("rate-chart", "· sealed");

      browser.findElement(By.cssSelector("option[value=JPY]")).click();
      see("amount", "3,000.00JPY");
      browser.findElement(By.cssSelector("option[value=value]")).click();
      see("breakdown", "valueorders");
      browser.findElement(By.xpath("//button[.='1h']")).click();
      see("rate", "100.0%");
      see("debtors", "No user has an unpaid order");
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
      browser.get("about:blank");
    }
  }

  @Test
  void theLiveDemoFillsThePageAndStopsCleanly() throws Exception {
    var out = new StringWriter();
    var err = new PrintWriter(new StringWriter());
    try (DemoFolder demo = DemoFolder.claim(folder)) {
      new LiveDemo(demo, 5000, new PrintWriter(out), err)
          .run(
              0,
              () -> {
                browser.get(out.toString().replaceFirst("(?s).*(http\\S+).*", "$1"));
                see("breakdown", "%");
                see("inputs", "payments");
                browser.get("about:blank");
                return true;
              });
      assertThat(out.toString()).contains("The tables stay in");
      Cli.ok("verify", "-c", demo.config());
    }
  }

  @Test
  void refreshesByItselfAndSaysWhenTheServerIsGone() {
    try (var shop = new Shop(folder, "[region, value]", "time-zone: '+05:30'")) {
      try (var dashboard = Dashboard.start(shop.config(), 0)) {
        browser.get(dashboard.address().toString());
        see("notice", "No order is stored yet");
        shop.store(SampleShop.sale("a", "bob", 1, "EUR", "east", "08:00")).progress();
        see("rate-detail", "0 of 1 orders");
        see("period", "13:30");
        see("debtors", "bob");
      }
      assertThat(see("notice", "does not answer").isDisplayed()).isTrue();
      browser.get("about:blank");
    }
  }

  @Test
  void saysWhenHoursAreEstimated() {
    var copied =
        new Version(
            Version.Kind.SNAPSHOT, Facts.at("15:00"), 1, FileState.NONE, Facts.at("10:01"), true);
    try (Shop shop =
            new Shop(folder)
                .store(
                    Facts.order("a", Facts.at("10:00")),
                    Facts.payment("a", Facts.at("10:01")).withVersion(copied))
                .progress();
        var dashboard = Dashboard.start(shop.config(), 0)) {
      browser.get(dashboard.address().toString());

      assertThat(see("estimated", "Estimated in 1 hour").isDisplayed()).isTrue();
      browser.get("about:blank");
    }
  }
}
