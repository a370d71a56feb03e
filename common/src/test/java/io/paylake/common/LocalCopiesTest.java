package io.paylake.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each file has one byte, and there is room for two. */
class LocalCopiesTest {
  private final List<String> fetched = new ArrayList<>();
  @TempDir private Path folder;
  private LocalCopies copies;

  @BeforeEach
  void create() {
    copies = new LocalCopies(folder, 2);
  }

  private Path acquire(String name) throws IOException {
    return copies.acquire(
        name,
        1,
        target -> {
          fetched.add(name);
          Files.writeString(target, name);
        });
  }

  @Test
  void theCopyThatWasUsedLongestAgoGoesFirst() throws IOException {
    for (String name : List.of("a", "b", "a", "c", "a", "b")) {
      assertThat(acquire(name)).hasContent(name);
      copies.release(List.of(name));
      assertThat(folder.toFile().list()).hasSizeLessThanOrEqualTo(2);
    }

    assertThat(fetched).containsExactly("a", "b", "c", "b");
  }

  @Test
  void aCopyStaysWhileAStatementReadsIt() throws IOException {
    Path oldest = acquire("a");
    List<String> others = List.of("b", "c", "d");
    for (String other : others) {
      acquire(other);
    }
    assertThat(folder.toFile().list()).hasSize(4);

    copies.release(others);

    assertThat(oldest).hasContent("a");
    assertThat(folder.toFile().list()).hasSize(2);
  }

  @Test
  void aFetchThatBrokeOffIsMadeAgain() throws IOException {
    LocalCopies.Fetch broken =
        target -> {
          Files.writeString(target, "half");
          throw new IOException("reset");
        };
    assertThatThrownBy(() -> copies.acquire("a", 1, broken)).hasMessageContaining("reset");
    copies.release(List.of("a"));

    assertThat(acquire("a")).hasContent("a");
  }
}
