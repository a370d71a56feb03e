package io.paylake.join.start;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;

import io.paylake.flink.FinishingStorage;
import io.paylake.flink.StateFile;
import io.paylake.warehouse.LocalFileIO;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's file storage, with two more steps before a checkpoint in a folder counts as complete. Its
 * metadata gets {@linkplain MetadataFile checksums}, and its folders are forced to disk: Flink
 * forces each file, but not the entry by which it is found after a power cut.
 */
public class DurableCheckpoints extends FinishingStorage {
  private static final Logger LOG = LoggerFactory.getLogger(DurableCheckpoints.class);

  /**
   * The checkpoint's own, and those of its job, its epoch, its warehouse and of all checkpoints.
   */
  private static final int FOLDER_LEVELS = 5;

  @Override
  protected void check(ReadableConfig options) {}

  @Override
  protected final void finish(String pointer) throws IOException {
    if (!LocalFileIO.isLocal(pointer)) {
      return;
    }
    Path folder = LocalFileIO.pathOf(pointer);
    Path metadata = folder.resolve("_metadata");
    byte[] bytes = Files.readAllBytes(metadata);
    List<StateFile> files = MetadataFile.parse(bytes, pointer).contents().files();
    Files.write(metadata, MetadataFile.trailer(bytes, files), APPEND, SYNC);
    Stream.concat(
            files.stream().map(file -> Path.of(file.path().getParent().getPath())),
            Stream.iterate(folder, Objects::nonNull, Path::getParent).limit(FOLDER_LEVELS))
        .distinct()
        .forEach(DurableCheckpoints::force);
  }

  private static void force(Path folder) {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    } catch (IOException e) {
      // Some network file systems cannot force a folder.
      LOG.debug("{} cannot be forced to disk.", folder, e);
    }
  }
}
