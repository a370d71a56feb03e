package io.paylake.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.config.Config;
import io.paylake.join.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobHealthTest {
  private static final String PASSWORD = "for-this-test";

  @TempDir Path folder;

  @Test
  void aFlinkBehindTlsAnswersOnlyAClientThatTrustsIt() throws Exception {
    Map<String, String> tls = tlsOptions();
    var options = Configuration.fromMap(tls);
    options.addAll(EmbeddedFlink.defaults());
    options.setString("rest.bind-port", "0");
    options.setString("io.tmp.dirs", folder.toString());
    options.set(PipelineOptions.GLOBAL_JOB_PARAMETERS, Map.of(Launch.WAREHOUSE, "ours"));
    String address;
    try (var flink = new EmbeddedFlink(options, "tls")) {
      var env = new StreamExecutionEnvironment(options).setParallelism(1);
      env.fromSequence(0, Long.MAX_VALUE)
          .filter(JobHealthTest::slowly)
          .sinkTo(new DiscardingSink<>());
      flink.cluster().submitJob(env.getStreamGraph().getJobGraph()).get();
      address = flink.cluster().getRestAddress().get().toString();
      assertThat(address).startsWith("https://");
      Files.createDirectories(folder.resolve("w"));
      WebAddressFile.of(config(tls), "ours").write(flink.cluster().secretAddress());

      JobHealth health = firstAnswer(config(tls), address);
      assertThat(health.state()).isEqualTo("RUNNING");
      assertThat(health.failure()).isEmpty();
      assertThat(JobHealth.ask(config(tls), address, "another", null)).isNull();
      assertThat(JobHealth.ask(config(Map.of()), address, "ours", null)).isNull();
      assertThat(JobHealth.isRefusedAt(config(tls), address)).isFalse();
    }
    assertThat(JobHealth.isRefusedAt(config(tls), address)).isTrue();
  }

  private static boolean slowly(long number) throws InterruptedException {
    Thread.sleep(50);
    return true;
  }

  /** The job takes a moment to start, and Flink another to gather its metrics. */
  private static JobHealth firstAnswer(Config config, String address) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    JobHealth health = null;
    while (health == null || health.steps().isEmpty()) {
      assertThat(System.nanoTime()).as("the job's health, last %s", health).isLessThan(deadline);
      health = JobHealth.ask(config, address, "ours", null);
    }
    return health;
  }

  private Map<String, String> tlsOptions() throws Exception {
    String store = folder.resolve("rest.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=127.0.0.1",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                store,
                "-storepass",
                PASSWORD)
            .start();
    assertThat(process.waitFor()).isZero();
    return Map.of(
        "security.ssl.rest.enabled",
        "true",
        "security.ssl.algorithms",
        "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
        "security.ssl.rest.keystore",
        store,
        "security.ssl.rest.keystore-password",
        PASSWORD,
        "security.ssl.rest.key-password",
        PASSWORD,
        "security.ssl.rest.truststore",
        store,
        "security.ssl.rest.truststore-password",
        PASSWORD);
  }

  private Config config(Map<String, String> flink) {
    var yaml =
        new StringBuilder(
            "orders: {files: o.csv}\npayments: {files: p.csv}\nwarehouse: {path: w}\nflink:\n");
    flink.forEach((key, value) -> yaml.append("  %s: '%s'\n".formatted(key, value)));
    return Config.parse(yaml.toString(), folder.resolve("paylake.yaml"), Map.of());
  }
}
