package io.paylake.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.paylake.common.codec.StateCodec;
import io.paylake.ingest.Reading;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** By package, the modules that each module may use. CONTRIBUTING.md has the same table. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("common", ""),
          Map.entry("formats", "common"),
          Map.entry("flink", "common"),
          Map.entry("ingest", "common flink formats"),
          Map.entry("warehouse", "common"),
          Map.entry("feed", "common ingest warehouse"),
          Map.entry("join", "common flink ingest warehouse feed"),
          Map.entry("reconcile", "common flink formats ingest warehouse feed"),
          Map.entry("runtime", "common flink ingest warehouse join reconcile"),
          Map.entry("cluster", "common flink ingest join reconcile runtime"),
          Map.entry("analytics", "common formats warehouse"),
          Map.entry("diagnostics", "common formats ingest warehouse feed join runtime analytics"),
          Map.entry("shop", "common ingest warehouse"),
          Map.entry(
              "cli", "common ingest warehouse join reconcile runtime analytics diagnostics shop"));

  /** Public although no other package of the product's bytecode shows a use. */
  private static final List<String> USED_FROM_OUTSIDE =
      List.of(
          // Java or Flink finds these by name.
          "Paylake",
          "Main",
          "SharedStorage",
          "RestGuard",
          // The benchmarks use these.
          "JavaCommand",
          "Logs",
          "Sale",
          // Its constants are inlined.
          "Limits");

  /**
   * Flink does not mark these as public, but its public API takes, gives or throws them. IOUtils
   * closes things.
   */
  private static final List<String> UNMARKED_API =
      List.of(
          "StreamRecord",
          "WatermarkStatus",
          "KeyContext",
          "StreamingRuntimeContext",
          "ProcessingTimeService",
          "UnsupportedFileSystemSchemeException",
          "IOUtils");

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

  @Test
  void modulesUseOnlyThoseBelowThem() {
    for (JavaClass type : classes) {
      String module = moduleOf(type);
      assertThat(MAY_USE).containsKey(module);
      List<String> allowed = List.of((module + " " + MAY_USE.get(module)).split(" "));
      assertThat(type.getDirectDependenciesFromSelf())
          .as("what %s may not use", module)
          .filteredOn(use -> use.getTargetClass().getPackageName().startsWith("io.paylake."))
          .filteredOn(use -> !allowed.contains(moduleOf(use.getTargetClass())))
          .isEmpty();
    }
  }

  @Test
  void commonIsPlainJava() {
    noClasses()
        .that()
        .resideInAPackage("io.paylake.common..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.flink..", "org.apache.iceberg..", "org.apache.kafka..")
        .check(classes);
  }

  @Test
  void onlyTheModuleFlinkUsesFlinksInternalClasses() {
    Stream<String> used =
        classes.stream()
            .filter(type -> !moduleOf(type).equals("flink"))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(
                use ->
                    use.getTargetClass().getBaseComponentType().getName().replaceFirst("\\$.*", ""))
            .distinct();

    assertThat(used)
        .filteredOn(
            name ->
                name.startsWith("org.apache.flink.")
                    && !UNMARKED_API.contains(name.replaceFirst(".*\\.", "")))
        .allMatch(ArchitectureTest::isPublicApi);
  }

  private static boolean isPublicApi(String name) {
    return new ClassFileImporter()
            .importUrl(ArchitectureTest.class.getResource("/" + name.replace('.', '/') + ".class"))
            .get(name)
            .getAnnotations()
            .stream()
            .anyMatch(
                mark ->
                    mark.getRawType()
                        .getSimpleName()
                        .matches("Public|PublicEvolving|Experimental"));
  }

  @Test
  void onlyAPackagesEntryPointsArePublic() {
    assertThat(classes)
        .filteredOn(
            type -> type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
        .filteredOn(
            type -> !isUsedFromAnotherPackage(type) && !type.isAssignableTo(StateCodec.class))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrderElementsOf(USED_FROM_OUTSIDE);
  }

  private static boolean isUsedFromAnotherPackage(JavaClass type) {
    return classes.stream()
        .filter(each -> each.equals(type) || each.getName().startsWith(type.getName() + "$"))
        .flatMap(each -> each.getDirectDependenciesToSelf().stream())
        .anyMatch(use -> !use.getOriginClass().getPackageName().equals(type.getPackageName()));
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(classes)
        .filteredOn(JavaClass::isTopLevelClass)
        .extracting(JavaClass::getSimpleName)
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  private static String moduleOf(JavaClass type) {
    // Users' watermark generators fix the package of this one type.
    return type.getPackageName().equals(Reading.class.getPackageName())
        ? "formats"
        : type.getPackageName().split("\\.")[2];
  }
}
