package io.paylake.cluster.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * paylake is compiled against one Flink. This finds, also on paths that no cluster test takes, what
 * another's distribution lacks or asks for.
 */
class FlinkLinkageTest {
  /** A process that submits to a cluster starts no Flink of its own. */
  private static final String EMBEDDED_ONLY =
      "io\\.paylake\\.flink\\.(PrivateCluster|LocalJob|RestGuard).*";

  private static JavaClasses classes;

  @BeforeAll
  static void importClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.paylake");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.20.1", "2.1.0", "2.2.0"})
  void everyUseOfFlinkLinks(String version) throws Exception {
    Set<String> faults = new TreeSet<>();
    try (URLClassLoader loader = loaderWith(version)) {
      for (JavaClass type : classes) {
        if (usesFlink(type) && !type.getName().matches(EMBEDDED_ONLY)) {
          unimplemented(loader.loadClass(type.getName()))
              .forEach(method -> faults.add(type.getName() + " lacks " + method));
          for (var access : type.getAccessesFromSelf()) {
            if (isFlinks(access.getTargetOwner()) && !exists(access.getTarget(), loader)) {
              faults.add(access.getDescription());
            }
          }
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  private static URLClassLoader loaderWith(String version) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (File jar : Flink.homeOf(version).resolve("lib").toFile().listFiles(File::isFile)) {
      urls.add(jar.toURI().toURL());
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!new File(entry).getName().startsWith("flink-")) {
        urls.add(new File(entry).toURI().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static boolean isFlinks(JavaClass type) {
    return type.getPackageName().startsWith("org.apache.flink.") && !type.isArray();
  }

  private static boolean usesFlink(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream()
        .anyMatch(use -> isFlinks(use.getTargetClass()));
  }

  private static Stream<Method> unimplemented(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        ? Stream.empty()
        : Stream.of(type.getMethods()).filter(method -> Modifier.isAbstract(method.getModifiers()));
  }

  private static boolean exists(AccessTarget target, ClassLoader loader)
      throws ClassNotFoundException {
    Class<?> owner = loader.loadClass(target.getOwner().getName());
    if (!(target instanceof AccessTarget.CodeUnitAccessTarget code)) {
      return hierarchyOf(owner)
          .flatMap(type -> Stream.of(type.getDeclaredFields()))
          .anyMatch(field -> field.getName().equals(target.getName()));
    }
    Stream<? extends Executable> candidates =
        code.getName().equals("<init>")
            ? Stream.of(owner.getDeclaredConstructors())
            : hierarchyOf(owner)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.getName().equals(code.getName()))
                .filter(
                    method ->
                        method.getReturnType().getName().equals(code.getRawReturnType().getName()));
    List<String> parameters = code.getRawParameterTypes().stream().map(JavaClass::getName).toList();
    return candidates.anyMatch(
        each ->
            Stream.of(each.getParameterTypes()).map(Class::getName).toList().equals(parameters));
  }

  private static Stream<Class<?>> hierarchyOf(Class<?> type) {
    return Stream.of(
            List.<Class<?>>of(type, Object.class),
            ClassUtils.getAllSuperclasses(type),
            ClassUtils.getAllInterfaces(type))
        .flatMap(List::stream);
  }
}
