package io.paylake.cli;

import io.paylake.common.PaylakeException;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command with Flink 1.20's jars in the place of paylake's own Flink. A job goes to a
 * cluster as serialized objects, which only the same line of Flink can read.
 */
final class Flink1Client {
  /** The system property in which the launcher names the folder of those jars. */
  private static final String PROPERTY = "paylake.flink-1.20";

  private static @Nullable ClassLoader loader;

  private Flink1Client() {}

  static boolean isInUse() {
    return PROPERTY.equals(Flink1Client.class.getClassLoader().getName());
  }

  static int execute(PrintWriter out, PrintWriter err, String... args)
      throws IOException, ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    ClassLoader classes = loader();
    thread.setContextClassLoader(classes);
    try {
      // DriverManager looks for drivers only once, and gives each class loader only its own.
      ServiceLoader.load(Driver.class, classes).forEach(registered -> {});
      return (Integer)
          classes
              .loadClass(Paylake.class.getName())
              .getMethod("execute", PrintWriter.class, PrintWriter.class, String[].class)
              .invoke(null, out, err, args);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static synchronized ClassLoader loader() throws IOException {
    if (loader == null) {
      var folder = new File(System.getProperty(PROPERTY, "flink-1.20"));
      File[] jars = folder.listFiles();
      if (jars == null) {
        throw new PaylakeException(
            "The cluster runs Flink 1.20, but its client's jars are not in " + folder + ".");
      }
      List<URL> urls = new ArrayList<>();
      for (File jar : jars) {
        urls.add(jar.toURI().toURL());
      }
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        var file = new File(entry);
        if (!file.getName().matches("(flink|kryo)-.*")) {
          urls.add(file.toURI().toURL());
        }
      }
      loader = new URLClassLoader(PROPERTY, urls.toArray(URL[]::new), new SharedClasses());
    }
    return loader;
  }

  /** The JDK's classes, and the one that Flink's REST client takes from the system class loader. */
  private static final class SharedClasses extends ClassLoader {
    SharedClasses() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.equals("org.apache.flink.util.SerializedThrowable")
          ? getSystemClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }
}
