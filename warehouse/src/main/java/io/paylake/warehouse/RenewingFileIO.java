package io.paylake.warehouse;

import io.paylake.common.Times;
import io.paylake.common.config.WarehouseConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.SerializationUtil;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table for which a REST catalog vends credentials. It asks for new ones when half
 * of their time has passed. A serialized copy holds none, and asks on first use.
 */
final class RenewingFileIO implements DelegateFileIO {
  private static final String EXPIRY = "s3.session-token-expires-at-ms";

  /** For credentials that do not tell their time. Amazon's last at least 15 minutes. */
  private static final long USUAL_MILLIS = 15 * Times.MINUTE;

  private final WarehouseConfig config;
  private final String table;
  private final String location;
  private transient @Nullable DelegateFileIO current;
  private transient @Nullable FileIO previous;
  private transient long renewAt;

  RenewingFileIO(
      WarehouseConfig config, TableIdentifier table, String location, DelegateFileIO vended) {
    this.location = location;
    this.config = config;
    this.table = table.toString();
    use(vended);
  }

  /**
   * Returns whether a table's files are reached with other credentials than the configured ones.
   */
  static boolean isVended(FileIO io, WarehouseConfig config) {
    String key = "s3.access-key-id";
    return settingsOf(io).stream()
        .anyMatch(
            each ->
                each.containsKey(key)
                    && !Objects.equals(each.get(key), config.catalog().values().get(key)));
  }

  private static List<Map<String, String>> settingsOf(FileIO io) {
    List<Map<String, String>> all = new ArrayList<>(List.of(io.properties()));
    if (io instanceof SupportsStorageCredentials storage) {
      storage.credentials().forEach(credential -> all.add(credential.config()));
    }
    return all;
  }

  /** The catalog closes what it has given, so this takes a copy. Open files keep the one before. */
  private DelegateFileIO use(DelegateFileIO vended) {
    long now = System.currentTimeMillis();
    long expiry =
        settingsOf(vended).stream()
            .filter(each -> each.containsKey(EXPIRY))
            .mapToLong(each -> Long.parseLong(each.get(EXPIRY)))
            .min()
            .orElse(now + USUAL_MILLIS);
    if (previous != null) {
      previous.close();
    }
    previous = current;
    DelegateFileIO copy =
        SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(vended));
    // This makes its client, while the thread's class loader is known to be of use.
    copy.newInputFile(location);
    current = copy;
    renewAt = now + (expiry - now) / 2;
    return copy;
  }

  private synchronized DelegateFileIO io() {
    if (current != null && System.currentTimeMillis() < renewAt) {
      return current;
    }
    // A thread of Iceberg's pools may still name the class loader of a Flink job that has ended.
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(RenewingFileIO.class.getClassLoader());
    try {
      return renew();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private DelegateFileIO renew() {
    Catalog catalog = Catalogs.connect(config);
    try {
      Table fresh = catalog.loadTable(TableIdentifier.parse(table));
      return use(
          fresh.io() instanceof RenewingFileIO renewing
              ? Objects.requireNonNull(renewing.current)
              : (DelegateFileIO) fresh.io());
    } finally {
      Warehouse.close(catalog);
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    return io().newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return io().newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return io().newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    io().deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    io().deleteFiles(locations);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return io().listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    io().deletePrefix(prefix);
  }

  @Override
  public Map<String, String> properties() {
    return io().properties();
  }
}
