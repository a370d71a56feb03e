package io.paylake.it.dashboard;

import static io.paylake.common.Eventually.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.analytics.dashboard.Dashboard;
import io.paylake.common.config.Config;
import io.paylake.diagnostics.status.Diagnosis;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * Headless Chromium, for the suites that {@code .ci/browser} runs. A script's error fails a test.
 */
public final class Browser implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private static final int DESKTOP_WIDTH = 1400;
  private static final int PHONE_WIDTH = 360;
  private static final Path SCREENSHOTS = Path.of("target", "screenshots");

  /** Figures that are being replaced are faint on purpose. */
  private static final String SERIOUS_FINDINGS =
      """
      axe.run({exclude: '.card[aria-busy=true] .body'}).then(({violations}) => arguments[0](violations
        .filter(each => ['serious', 'critical'].includes(each.impact))
        .map(each => `${each.id}: ${each.nodes[0].target} ${each.nodes[0].failureSummary}`)))""";

  private static final String STEPS =
      """
      const chart = document.querySelector(arguments[0]);
      return Array.from({length: +chart.ariaValueMax + 1}, (_, index) => {
        chart.dispatchEvent(new KeyboardEvent('keydown', {key: index ? 'ArrowRight' : 'Home'}));
        return chart.ariaValueText;
      });""";

  private ChromeDriver driver;

  @Override
  public void beforeAll(ExtensionContext context) {
    var options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments("--headless", "--disable-gpu")
            .addArguments("--disable-background-networking", "--disable-component-update")
            .addArguments("--disable-quic", "--disable-sync", "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    var service = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver"));
    driver = new ChromeDriver(service.withTimeout(Duration.ofMinutes(2)).build(), options);
    driver.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
    // The page must not depend on the reader's zone, so it is none that a test's warehouse has.
    driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "America/Lima"));
    resize(DESKTOP_WIDTH);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    driver.get("about:blank");
    resize(DESKTOP_WIDTH);
    assertThat(driver.manage().logs().get(LogType.BROWSER))
        .map(LogEntry::getMessage)
        .allMatch(message -> message.contains("Failed to load resource"));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    driver.quit();
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
  }

  static Dashboard serve(Config config) {
    return Dashboard.start(config, 0, Diagnosis::healthOf);
  }

  private void resize(int width) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width", width, "height", 900, "deviceScaleFactor", 1, "mobile", width == PHONE_WIDTH));
  }

  void becomePhone() {
    resize(PHONE_WIDTH);
  }

  ChromeDriver driver() {
    return driver;
  }

  /** Opens a view, and waits for all its cards. */
  public void open(URI server, String query) {
    driver.get(server + "?" + query);
    settle();
  }

  void settle() {
    await(
        () -> {
          assertThat(texts("main")).isNotEmpty();
          assertThat(texts("[aria-busy=true]")).isEmpty();
        });
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Follows the link that has a text, within an element. */
  void follow(String selector, String text) {
    find(selector).findElement(By.linkText(text)).click();
    settle();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Returns the query of the page's address. */
  String address() {
    return URI.create(driver.getCurrentUrl()).getQuery();
  }

  @SuppressWarnings("unchecked")
  <T> T run(String script, Object... arguments) {
    return (T) driver.executeScript(script, arguments);
  }

  List<String> texts(String selector) {
    return run(
        """
        return [...document.querySelectorAll(arguments[0])]
          .map(each => each.textContent.replace(/\\s+/g, ' ').trim())""",
        selector);
  }

  /** Waits until the elements of a selector hold some words. */
  public void see(String selector, String... words) {
    await(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(words));
  }

  /** Returns what a chart says for each of its steps. */
  List<String> steps(String card) {
    return run(STEPS, "#" + card + " step-chart");
  }

  /**
   * Checks the page with axe in light and dark, and leaves pictures of both in the build folder.
   */
  public void inspect(String name) {
    try (InputStream axe = Browser.class.getResourceAsStream("/axe.min.js")) {
      run(new String(axe.readAllBytes(), UTF_8));
      for (String scheme : List.of("dark", "light")) {
        var feature = Map.of("name", "prefers-color-scheme", "value", scheme);
        driver.executeCdpCommand(
            "Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
        Object findings = driver.executeAsyncScript(SERIOUS_FINDINGS);
        photograph(Files.createDirectories(SCREENSHOTS).resolve(name + "-" + scheme + ".png"));
        assertThat((List<?>) findings).as("%s in %s", name, scheme).isEmpty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void photograph(Path file) throws IOException {
    Object page =
        run(
            """
            scrollTo(0, 0);
            const {scrollWidth: width, scrollHeight: height} = document.documentElement;
            return {x: 0, y: 0, width, height, scale: 1};""");
    Map<String, Object> picture =
        driver.executeCdpCommand(
            "Page.captureScreenshot", Map.of("clip", page, "captureBeyondViewport", true));
    Files.write(file, Base64.getDecoder().decode((String) picture.get("data")));
  }
}
