package io.paylake.bench.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.PaylakeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * A reader's clicks through a fresh dashboard, timed inside headless Chromium.
 *
 * @param start the seconds from launching the server until it prints its address
 * @param orders the orders of all time, as the page shows them
 */
record Visit(double start, Map<String, Wait> waits, long orders) {
  /**
   * Seconds.
   *
   * @param quick until the cards that scan no orders are drawn
   * @param slowest of the slowest card's request
   */
  record Wait(double quick, double all, double slowest) {}

  /** Clicks on the element of a selector. Without one, time counts from the page's navigation. */
  private static final String TIMED =
      """
      const [selector, done] = arguments;
      const started = selector ? performance.now() : 0;
      if (selector) {
        performance.clearResourceTimings();
        document.querySelector(selector).click();
      }
      const until = async holds => {
        do await new Promise(requestAnimationFrame); while (!holds());
        return performance.now() - started;
      };
      (async () => done([
        await until(() => document.querySelector('main[aria-busy=false] .card')),
        await until(() => !document.querySelector('[aria-busy=true]')),
        Math.max(0, ...performance.getEntriesByType('resource')
          .filter(each => each.name.includes('card=')).map(each => each.duration)),
      ]))();""";

  private static final List<Map.Entry<String, String>> CLICKS =
      List.of(
          Map.entry("the first view, of 24 hours", ""),
          Map.entry("7 days", "a[href$='range=7d']"),
          Map.entry("30 days", "a[href$='range=30d']"),
          Map.entry("30 days, beside a week before", "#compare"),
          Map.entry("", "#compare"),
          Map.entry("30 days, one region", "[id='by-orders.region'] td a"),
          Map.entry("", ".filter"),
          Map.entry("30 days, one provider", "[id='by-payments.provider'] td a"),
          Map.entry("", ".filter"),
          Map.entry("30 days, a user's orders", "#unpaid-users td a"),
          Map.entry("an order's timeline", "#user-orders td a"),
          Map.entry("", "header a"),
          Map.entry("", "a[href$='range=all']"));

  static Visit of(List<String> command, Path log) throws IOException, InterruptedException {
    ChromeDriver browser = launchBrowser();
    long launched = System.nanoTime();
    Process server = new ProcessBuilder(command).redirectError(log.toFile()).start();
    try {
      String address = server.inputReader(UTF_8).readLine();
      if (address == null) {
        throw new PaylakeException("The dashboard did not start. Its output is in " + log);
      }
      double start = (System.nanoTime() - launched) / 1e9;
      browser.get(address);
      Map<String, Wait> waits = new LinkedHashMap<>();
      CLICKS.forEach(click -> waits.put(click.getKey(), timed(browser, click.getValue())));
      waits.remove("");
      String orders = browser.findElement(By.cssSelector("#orders [data-figure=orders]")).getText();
      return new Visit(start, waits, Long.parseLong(orders.replace(",", "")));
    } finally {
      browser.quit();
      server.destroy();
      server.waitFor();
    }
  }

  private static Wait timed(ChromeDriver browser, String selector) {
    var millis = (List<?>) Objects.requireNonNull(browser.executeAsyncScript(TIMED, selector));
    if (!browser.findElements(By.cssSelector(".failure")).isEmpty()) {
      throw new PaylakeException("A card failed at " + browser.getCurrentUrl());
    }
    double[] seconds =
        millis.stream().mapToDouble(each -> ((Number) each).doubleValue() / 1000).toArray();
    return new Wait(seconds[0], seconds[1], seconds[2]);
  }

  private static ChromeDriver launchBrowser() {
    var options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments("--headless", "--window-size=1400,900", "--disable-background-networking");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }
    var service = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver"));
    var browser = new ChromeDriver(service.build(), options);
    browser.manage().timeouts().scriptTimeout(Duration.ofMinutes(5));
    return browser;
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () -> new PaylakeException("This benchmark needs " + program + " on the PATH."));
  }
}
