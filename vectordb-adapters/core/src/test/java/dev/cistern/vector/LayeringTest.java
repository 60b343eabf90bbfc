package dev.cistern.vector;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.cistern.vector");

  @Test
  void theRoomsDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("calls")
        .definedBy("..internal.calls")
        .layer("records")
        .definedBy("..internal.records")
        .layer("http")
        .definedBy("..internal.http")
        .layer("values")
        .definedBy("..internal.values")
        .whereLayer("calls")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("records")
        .mayOnlyBeAccessedByLayers("calls")
        .whereLayer("http")
        .mayOnlyBeAccessedByLayers("calls")
        .check(CORE);
  }

  @Test
  void theAdapterInterfaceKnowsNothingOfTheRooms() {
    noClasses()
        .that()
        .resideInAPackage("..spi")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.calls", "..internal.records", "..internal.http")
        .check(CORE);
  }

  @Test
  void mappingRecordsSendsNothing() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.records", "..internal.values")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Session.class, Request.class)
        .check(CORE);
  }

  @Test
  void adaptersAndRecordsKnowNothingOfOkHttp() {
    noClasses()
        .that()
        .resideInAnyPackage("..spi", "..internal.records", "..internal.values")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("okhttp3..")
        .check(CORE);
  }
}
