package io.paylake.warehouse.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.paylake.warehouse.TypedTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.util.JsonUtil;

/**
 * The {@link OpenFigures} of the stream's last few commits, in the folder of {@code progress}. Each
 * is of use only until the next commit, so they overwrite one another and are in no snapshot. A
 * file names its commit, and so a reader can tell one that is outdated.
 */
public record OpenFiguresFiles(TypedTable<?> progress) {
  private static final int FILES = 4;

  private record Content(String commit, OpenFigures figures) {}

  /** Comes before the commit, so that whoever sees the commit finds its figures. */
  void write(CommitMark commit, OpenFigures figures) {
    var file = progress.iceberg().io().newOutputFile(location(commit.sequence()));
    try (OutputStream out = file.createOrOverwrite()) {
      out.write(JsonUtil.mapper().writeValueAsBytes(new Content(commit.toString(), figures)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns those of the table's last commit. A commit that a restore has finished has none. */
  public Optional<OpenFigures> read() {
    CommitMark commit = CommitMark.in(progress.iceberg().properties());
    if (commit == null) {
      return Optional.empty();
    }
    var file = progress.iceberg().io().newInputFile(location(commit.sequence()));
    try (InputStream in = file.newStream()) {
      return Optional.ofNullable(JsonUtil.mapper().readValue(in.readAllBytes(), Content.class))
          .filter(content -> commit.toString().equals(content.commit))
          .map(Content::figures);
    } catch (NotFoundException | JsonProcessingException absentOrHalfWritten) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void deleteAll() {
    for (int number = 0; number < FILES; number++) {
      progress.iceberg().io().deleteFile(location(number));
    }
  }

  private String location(long sequence) {
    return progress.iceberg().location() + "/open/figures-" + sequence % FILES + ".json";
  }
}
