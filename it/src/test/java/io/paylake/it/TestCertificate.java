package io.paylake.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A self-signed key for 127.0.0.1, in a PKCS12 file that also serves clients as their truststore.
 */
public record TestCertificate(Path store) {
  public static final String PASSWORD = "password-of-the-store";

  public static TestCertificate in(Path folder) throws IOException, InterruptedException {
    Path store = folder.resolve("loopback.p12");
    var keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool
        .command()
        .addAll(
            List.of(
                "-genkeypair -keyalg RSA -dname CN=localhost -ext SAN=ip:127.0.0.1,dns:localhost"
                    .split(" ")));
    keytool.command().addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    assertThat(keytool.start().waitFor()).isZero();
    return new TestCertificate(store);
  }
}
