package io.paylake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.warehouse.Shop;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** Runs a command in this JVM, as a user would from a shell. */
public final class Cli {
  private Cli() {}

  /** What a command left behind. */
  public record Result(int status, String out, String err) {}

  /** Runs a command. Each argument is passed as its {@code toString()}, so paths can be given. */
  public static Result run(Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int status = Paylake.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Result(status, out.toString(), err.toString());
  }

  /** Runs a command that must succeed. */
  public static Result ok(Object... args) {
    Result result = run(args);
    assertThat(result.status()).as("%s gave %s", Arrays.toString(args), result).isZero();
    return result;
  }

  /** Runs a command with a shop's configuration. */
  public static Result on(Shop shop, String command, Object... args) {
    return run(
        Stream.concat(Stream.of(command, "-c", shop.config().file()), Stream.of(args)).toArray());
  }
}
