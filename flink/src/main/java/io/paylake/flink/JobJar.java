package io.paylake.flink;

import io.paylake.common.PaylakeException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.client.program.PackagedProgram;

/** The code that goes to a cluster with a job: the job jar, its libraries, and the user's jars. */
public final class JobJar implements AutoCloseable {
  /** The system property in which the launcher names the job jar. */
  private static final String PROPERTY = "paylake.job.jar";

  private final PackagedProgram program;

  private JobJar(PackagedProgram program) {
    this.program = program;
  }

  /** Unpacks the libraries into temporary files, which last until this is closed. */
  public static JobJar open() throws Exception {
    Path jar = Path.of(System.getProperty(PROPERTY, "paylake-job.jar"));
    if (!Files.isRegularFile(jar)) {
      throw new PaylakeException(
          "The job jar %s does not exist. Build it with \"mvn package -DskipTests\"."
              .formatted(jar));
    }
    return new JobJar(PackagedProgram.newBuilder().setJarFile(jar.toFile()).build());
  }

  public List<String> urls() {
    List<String> urls = new ArrayList<>();
    program.getJobJarAndDependencies().forEach(url -> urls.add(url.toString()));
    String own = System.getenv().getOrDefault("PAYLAKE_CLASSPATH", "");
    for (String entry : own.split(File.pathSeparator, -1)) {
      if (entry.endsWith(".jar")) {
        urls.add(new File(entry).toURI().toString());
      } else if (entry.endsWith("/*")) {
        File[] jars =
            new File(entry).getParentFile().listFiles((folder, name) -> name.endsWith(".jar"));
        Stream.of(jars == null ? new File[0] : jars)
            .forEach(jar -> urls.add(jar.toURI().toString()));
      } else if (!entry.isEmpty()) {
        throw new PaylakeException(
            "PAYLAKE_CLASSPATH has \"%s\", but only jars can go to a cluster. Name each jar, or FOLDER/*."
                .formatted(entry));
      }
    }
    return urls;
  }

  @Override
  public void close() {
    program.close();
  }
}
