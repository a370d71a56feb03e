package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.shop.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenerateCommandTest {
  @TempDir Path folder;

  @Test
  void writesFilesAndPrintsTheAnswerThatTheTruthFileHolds() throws IOException {
    Path truth = folder.resolve("truth.csv");
    String out = Cli.ok("generate", "--to", folder, "--orders=900", "--truth", truth).out();

    long paid = Files.readAllLines(truth).stream().filter(row -> row.contains(",true,")).count();
    assertThat(out).containsPattern("orders +900 ").containsPattern("paid within 10m +" + paid);
    long cancelled =
        Files.readAllLines(truth).stream().filter(row -> row.contains(",cancelled,")).count();
    assertThat(out).containsPattern("outcome cancelled +" + cancelled + " ");
    assertThat(Files.readAllLines(folder.resolve("orders.jsonl"))).hasSize(900 + (int) cancelled);
    assertThat(out).containsPattern("failed attempts +" + failuresSent() + " ");
    assertThat(folder.resolve("paylake.yaml")).content().contains("files: payments.jsonl");
  }

  private long failuresSent() throws IOException {
    return Files.readAllLines(folder.resolve("payments.jsonl")).stream()
        .filter(row -> row.contains("FAILED"))
        .count();
  }

  @ParameterizedTest
  @CsvSource({"--to, .", "-c, paylake.yaml"})
  void sendsNoFailureToAConfigurationThatWouldCountIt(String option, String name)
      throws IOException {
    Cli.ok("generate", "--to", folder, "--profile=plain", "--orders=1");
    Path target = folder.resolve(name);

    Cli.ok("generate", option, target, "--orders=900", "--overwrite");
    Cli.Result asked = Cli.run("generate", option, target, "--failures=10%", "--overwrite");

    assertThat(asked.status()).isEqualTo(2);
    assertThat(asked.err()).contains("payments needs failed-when: {status: [FAILED]}");
    assertThat(Files.readAllLines(folder.resolve("orders.jsonl"))).hasSize(900);
    assertThat(failuresSent()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"--to, .", "-c, paylake.yaml"})
  void sendsFailuresToAConfigurationThatReadsThem(String option, String name) throws IOException {
    Cli.ok("generate", "--to", folder, "--orders=1");
    Path target = folder.resolve(name);

    Cli.ok("generate", option, target, "--orders=900", "--overwrite");
    Cli.Result without = Cli.run("generate", option, target, "--failures=0", "--overwrite");

    assertThat(without.status()).isEqualTo(2);
    assertThat(without.err()).contains("payments reads a status");
    assertThat(failuresSent()).isGreaterThan(50);
  }

  @Test
  void replacesAFileOnlyWhenAsked() throws IOException {
    Path payments = Files.writeString(folder.resolve("payments.csv"), "precious");

    Cli.Result refused = Cli.run("generate", "--to", folder, "--format=csv");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("--overwrite");
    assertThat(payments).hasContent("precious");

    Cli.ok("generate", "--to", folder, "--format=csv", "--orders=5", "--overwrite");
    assertThat(payments)
        .content()
        .startsWith("order_id,payment_id,amount,currency,provider,status,failure,pay_time\n");
  }

  @Test
  void refusesAConfigurationThatCouldNotReadTheTraffic() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("paylake.yaml"),
            """
            orders: {files: orders.csv, fields: {time: created}}
            payments: {files: payments.csv}
            warehouse: {path: warehouse}
            """);

    Cli.Result result = Cli.run("generate", "-c", config);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("orders sets fields.time");
    assertThat(folder.resolve("orders.csv")).doesNotExist();
  }

  @Test
  void realTimeSendsNothingEarly() throws IOException {
    Instant start = Instant.now().plusMillis(500);
    Cli.ok(
        "generate",
        "--to",
        folder,
        "--real-time",
        "--start",
        start,
        "--profile=plain",
        "--orders=1",
        "--disorder=0",
        "--seed",
        seedOfAnUnpaidOrder());

    assertThat(Instant.now()).isAfter(start);
    assertThat(Files.readAllLines(folder.resolve("orders.jsonl"))).hasSize(1);
  }

  private static long seedOfAnUnpaidOrder() {
    return LongStream.iterate(1, seed -> seed + 1)
        .filter(seed -> Traffic.plain().seed(seed).build().sale(0).payments().isEmpty())
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "--late=5, is not a share",
    "--failures=60%, at most 50%",
    "--rate=0, more than zero",
    "--orders=-1, at least 1",
    "--duration=soon, a whole number with a unit",
    "--start=2999-01-01T00:00:00Z, from the future",
    "--duration=9999d, Ask for less",
  })
  void refusesWrongOptionsBeforeWritingAnything(String option, String message) {
    Cli.Result result = Cli.run("generate", "--to", folder, option);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(folder).isEmptyDirectory();
  }
}
