package io.paylake.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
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
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("common")
        .definedBy("io.paylake.common..")
        .layer("ingest")
        .definedBy("io.paylake.ingest..")
        .layer("warehouse")
        .definedBy("io.paylake.warehouse..")
        .layer("join")
        .definedBy("io.paylake.join..")
        .layer("reconcile")
        .definedBy("io.paylake.reconcile..")
        .layer("cluster")
        .definedBy("io.paylake.cluster..")
        .layer("cli")
        .definedBy("io.paylake.cli..")
        .whereLayer("common")
        .mayNotAccessAnyLayer()
        .whereLayer("ingest")
        .mayOnlyAccessLayers("common")
        .whereLayer("warehouse")
        .mayOnlyAccessLayers("common")
        .whereLayer("join")
        .mayOnlyAccessLayers("common", "ingest", "warehouse")
        .whereLayer("reconcile")
        .mayOnlyAccessLayers("common", "ingest", "warehouse")
        .whereLayer("cluster")
        .mayOnlyAccessLayers("common", "ingest", "warehouse", "join", "reconcile")
        .ensureAllClassesAreContainedInArchitecture()
        .check(classes);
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
}
