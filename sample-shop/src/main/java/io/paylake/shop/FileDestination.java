package io.paylake.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import it.unimi.dsi.fastutil.io.FastBufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** A file for each input, with a record on each line. It replaces files that exist. */
public final class FileDestination implements Destination {
  private static final int BUFFER_BYTES = 1 << 16;

  private final SampleFormat format;
  private final Map<Input, Path> files;
  private final Map<Input, OutputStream> streams = new EnumMap<>(Input.class);

  public FileDestination(Path orders, Path payments, SampleFormat format, Traffic traffic) {
    this.format = format;
    this.files = Map.of(Input.ORDERS, orders, Input.PAYMENTS, payments);
    for (Input input : Input.values()) {
      try {
        Path file = Objects.requireNonNull(files.get(input));
        Files.createDirectories(file.toAbsolutePath().getParent());
        var out = new FastBufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES);
        streams.put(input, out);
        if (format == SampleFormat.CSV) {
          out.write((String.join(",", SampleFormat.fields(input, traffic)) + "\n").getBytes(UTF_8));
        }
      } catch (IOException e) {
        throw failure(input, e);
      }
    }
  }

  /** Writes {@code orders} and {@code payments}, with the format's extension, into a folder. */
  public static FileDestination in(Path folder, SampleFormat format, Traffic traffic) {
    return new FileDestination(
        folder.resolve(format.fileName(Input.ORDERS)),
        folder.resolve(format.fileName(Input.PAYMENTS)),
        format,
        traffic);
  }

  @Override
  public SampleFormat format() {
    return format;
  }

  @Override
  public void send(Input input, String orderId, long arrival, byte[] record) {
    try {
      OutputStream out = Objects.requireNonNull(streams.get(input));
      out.write(record);
      out.write('\n');
    } catch (IOException e) {
      throw failure(input, e);
    }
  }

  @Override
  public void flush() {
    onEachStream(OutputStream::flush);
  }

  @Override
  public void close() {
    onEachStream(OutputStream::close);
  }

  private void onEachStream(StreamAction action) {
    streams.forEach(
        (input, out) -> {
          try {
            action.apply(out);
          } catch (IOException e) {
            throw failure(input, e);
          }
        });
  }

  private PaylakeException failure(Input input, IOException cause) {
    return new PaylakeException(files.get(input) + " cannot be written: " + cause, cause);
  }

  private interface StreamAction {
    void apply(OutputStream out) throws IOException;
  }
}
