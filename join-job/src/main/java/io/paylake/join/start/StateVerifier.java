package io.paylake.join.start;

import io.paylake.flink.StateFile;
import io.paylake.join.start.SavedState.Unusable;
import io.paylake.warehouse.LocalFileIO;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.flink.core.fs.FileSystem;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads every file of a checkpoint, since a restore would fail on a damaged one, or not notice it.
 */
final class StateVerifier {
  private static final Logger LOG = LoggerFactory.getLogger(StateVerifier.class);

  private final Map<String, Long> checksums;
  private final Path scratch;

  private StateVerifier(Map<String, Long> checksums, Path scratch) {
    this.checksums = checksums;
    this.scratch = scratch;
  }

  /**
   * Checks each file's size and content.
   *
   * @throws IOException if the check cannot be made, which says nothing about the checkpoint
   */
  static void verify(MetadataFile saved) throws Unusable, IOException {
    Path scratch = Files.createTempDirectory("paylake-verify");
    try {
      var verifier = new StateVerifier(saved.checksums(), scratch);
      List<StateFile> files = saved.contents().files();
      boolean readsSst = files.stream().anyMatch(StateFile::isSst) && verifier.loadRocksDb();
      for (StateFile file : files) {
        requireSize(file);
        if (!file.isSst()) {
          verifier.requireChecksum(file);
        } else if (readsSst) {
          verifier.requireSoundSst(file);
        }
      }
    } finally {
      FileUtils.deleteQuietly(scratch.toFile());
    }
  }

  /**
   * Left to itself, RocksDB unpacks its library into a file that a killed process leaves behind.
   */
  private boolean loadRocksDb() throws IOException {
    try {
      NativeLibraryLoader.getInstance().loadLibrary(scratch.toString());
      RocksDB.loadLibrary();
      return true;
    } catch (UnsatisfiedLinkError e) {
      LOG.warn(
          "RocksDB cannot be loaded here ({}), so only the sizes of its checkpoint files are checked.",
          e.getMessage());
      return false;
    }
  }

  private static void requireSize(StateFile file) throws Unusable, IOException {
    FileSystem files = file.path().getFileSystem();
    if (!files.exists(file.path())) {
      throw damaged(file, "is missing");
    }
    long size = files.getFileStatus(file.path()).getLen();
    long expected = file.bytes();
    if (expected >= 0 && size != expected) {
      throw damaged(file, "has %,d bytes in place of %,d".formatted(size, expected));
    }
  }

  private void requireChecksum(StateFile file) throws Unusable, IOException {
    Long expected = checksums.get(file.name());
    try {
      if (expected == null ? isZeroed(file) : expected != file.checksum()) {
        throw damaged(file, "is damaged");
      }
    } catch (IOException e) {
      if (!isLocal(file)) {
        throw e;
      }
      throw damaged(file, "cannot be read (" + e.getMessage() + ")");
    }
  }

  private static boolean isZeroed(StateFile file) throws IOException {
    try (InputStream in = new BufferedInputStream(file.open())) {
      int next = in.read();
      while (next == 0) {
        next = in.read();
      }
      return next < 0 && file.bytes() > 0;
    }
  }

  private void requireSoundSst(StateFile file) throws Unusable, IOException {
    Path local = isLocal(file) ? Path.of(file.path().getPath()) : download(file);
    try (var options = new Options();
        var reader = new SstFileReader(options)) {
      reader.open(local.toString());
      reader.verifyChecksum();
    } catch (RocksDBException e) {
      throw damaged(
          file,
          "is damaged (" + String.valueOf(e.getMessage()).replace(local.toString(), "it") + ")");
    }
  }

  private Path download(StateFile file) throws IOException {
    Path copy = scratch.resolve("download.sst");
    try (InputStream in = file.open()) {
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    return copy;
  }

  private static boolean isLocal(StateFile file) {
    return LocalFileIO.isLocal(file.path().toString());
  }

  private static Unusable damaged(StateFile file, String how) {
    return new Unusable("its file " + file.path() + " " + how);
  }
}
