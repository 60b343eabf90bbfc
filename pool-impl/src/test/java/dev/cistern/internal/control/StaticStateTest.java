package dev.cistern.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class StaticStateTest {
  @Test
  void listsEveryClassThatHasAStaticInitialiser() {
    assertThat(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.cistern.internal"))
        .filteredOn(type -> type.getStaticInitializer().isPresent())
        .filteredOn(type -> !type.isEquivalentTo(Coordinator.class))
        .filteredOn(type -> !type.isEquivalentTo(StaticState.class))
        .extracting(type -> type.getName().replace("dev.cistern.internal.", ""))
        .containsExactlyInAnyOrderElementsOf(StaticState.ENGINE);
  }
}
