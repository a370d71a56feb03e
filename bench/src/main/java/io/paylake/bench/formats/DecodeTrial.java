package io.paylake.bench.formats;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.paylake.common.FileState;
import io.paylake.common.Input;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.SourcePosition;
import io.paylake.common.Times;
import io.paylake.common.Version;
import io.paylake.common.config.Config;
import io.paylake.formats.FileDecoder;
import io.paylake.formats.MessageDecoder;
import io.paylake.ingest.Reading;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Times one encoding, in a JVM of its own, since a job's compiler too sees only its own format. */
public final class DecodeTrial {
  private static final SourcePosition POSITION = new SourcePosition("orders-0", 0, Times.NONE);

  private final Encoding encoding;
  private final Path file;
  private final Config config;
  private final List<byte[]> messages = new ArrayList<>();
  private final ObjectReader jackson =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .readerFor(PlainOrder.class);
  private @Nullable Object newest;

  /** What Jackson binds to. */
  public static final class PlainOrder {
    public @Nullable String orderId;
    public @Nullable String userId;
    public @Nullable BigDecimal amount;
    public @Nullable String currency;
    public @Nullable String region;
    public long orderTime;
  }

  private DecodeTrial(Encoding encoding, List<Order> orders, Path folder) throws IOException {
    this.encoding = encoding;
    file = folder.resolve("orders");
    Files.writeString(folder.resolve("order.avsc"), Orders.AVRO.toString());
    Files.writeString(folder.resolve("order.proto"), Orders.PROTO);
    String source =
        encoding.isFile() ? "files: orders" : "kafka: {bootstrap-servers: unused, topic: orders}";
    String yaml =
        "orders: {%s, dimensions: [region], format: %s}\npayments: {files: p}\nwarehouse: {path: w}";
    config =
        Config.parse(
            yaml.formatted(source, encoding.settings), folder.resolve("paylake.yaml"), Map.of());
    if (encoding.isFile()) {
      Orders.write(encoding, orders, file);
    } else {
      for (Order order : orders) {
        messages.add(Orders.message(encoding, order));
      }
    }
  }

  /** Takes the encoding, the records, the passes and a folder; leaves its figures in the folder. */
  public static void main(String[] args) throws IOException {
    List<Order> orders = Orders.of(Integer.parseInt(args[1]));
    int passes = Integer.parseInt(args[2]);
    Path folder = Path.of(args[3]);
    DecodeTrial trial = new DecodeTrial(Encoding.valueOf(args[0]), orders, folder);
    trial.requireRight(orders);
    List<Long> nanos = new ArrayList<>();
    var threads = ManagementFactory.getThreadMXBean();
    for (int pass = 0; pass < 2 * passes; pass++) {
      long start = threads.getCurrentThreadCpuTime();
      trial.decodeAll(decoded -> trial.newest = decoded);
      nanos.add(threads.getCurrentThreadCpuTime() - start);
    }
    long warm = nanos.stream().skip(passes).sorted().toList().get(passes / 2);
    long bytes =
        trial.encoding.isFile()
            ? Files.size(trial.file)
            : trial.messages.stream().mapToLong(message -> message.length).sum();
    System.out.println(trial.newest);
    Files.writeString(
        folder.resolve("result"),
        (double) warm / orders.size() + " " + (double) bytes / orders.size());
  }

  private void requireRight(List<Order> orders) throws IOException {
    List<Object> decoded = new ArrayList<>();
    decodeAll(decoded::add);
    for (int i = 0; i < orders.size(); i++) {
      Object found = i < decoded.size() ? decoded.get(i) : null;
      boolean right =
          found instanceof PlainOrder plain
              ? plain.orderTime == orders.get(i).time()
              : found instanceof Reading.Usable usable
                  && usable.fact().withVersion(Version.EVENT).equals(orders.get(i));
      if (!right || decoded.size() != orders.size()) {
        throw new PaylakeException(encoding + " gave " + found + " for " + orders.get(i));
      }
    }
  }

  private void decodeAll(Consumer<Object> out) throws IOException {
    if (encoding.isFile()) {
      try (FileDecoder decoder =
          FileDecoder.open(config, config.firstBlock(Input.ORDERS), file, FileState.NONE)) {
        for (Reading reading = decoder.next(); reading != null; reading = decoder.next()) {
          out.accept(reading);
        }
      }
    } else if (encoding == Encoding.JACKSON_OBJECTS) {
      for (byte[] message : messages) {
        out.accept(jackson.readValue(message));
      }
    } else {
      MessageDecoder decoder = MessageDecoder.create(config, config.firstBlock(Input.ORDERS));
      Consumer<Reading> readings = out::accept;
      for (byte[] message : messages) {
        decoder.decode(null, message, POSITION, readings);
      }
    }
  }
}
