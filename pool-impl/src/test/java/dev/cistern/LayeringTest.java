package dev.cistern;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.cistern.internal.control.Coordinator;
import dev.cistern.internal.control.Management;
import dev.cistern.internal.runtime.Threads;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.cistern.internal");

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("pools")
        .definedBy("..pools")
        .layer("control")
        .definedBy("..control")
        .layer("lending")
        .definedBy("..lending")
        .layer("observe")
        .definedBy("..observe")
        .layer("runtime")
        .definedBy("..internal.runtime")
        .whereLayer("pools")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("control")
        .mayOnlyBeAccessedByLayers("pools")
        .whereLayer("lending")
        .mayOnlyBeAccessedByLayers("pools", "control")
        .whereLayer("observe")
        .mayOnlyBeAccessedByLayers("pools", "control", "lending")
        .check(ENGINE);
  }

  @Test
  void theRuntimeKnowsNothingOfPools() {
    noClasses()
        .that()
        .resideInAPackage("..runtime")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.cistern.pool")
        .check(ENGINE);
  }

  @Test
  void theCoordinatorsStateIsOutOfOtherPackagesReach() {
    classes()
        .that()
        .resideInAPackage("..control")
        .and()
        .doNotBelongToAnyOf(Coordinator.class, Management.class)
        .should()
        .notBePublic()
        .check(ENGINE);
  }

  @Test
  void noPartReachesTheOthersThroughTheCoordinator() {
    noClasses()
        .that()
        .resideInAPackage("..control")
        .and()
        .doNotBelongToAnyOf(Coordinator.class, Management.class)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Coordinator.class, Management.class)
        .check(ENGINE);
  }

  @Test
  void everyThreadComesFromOneFactory() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Threads.class)
        .should()
        .callConstructorWhere(
            describe(
                "a thread is made", call -> call.getTargetOwner().isAssignableTo(Thread.class)))
        .check(ENGINE);
  }
}
