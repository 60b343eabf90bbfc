package dev.cistern.vector.spi;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A backend whose name, capabilities and way of sending a key are fixed. */
public abstract class AbstractBackend implements Backend {
  private final String name;
  private final Capabilities capabilities;
  private final @Nullable String keyHeader;

  /** Makes a backend that sends a key as a bearer token. */
  protected AbstractBackend(String name, Capabilities capabilities) {
    this(name, capabilities, null);
  }

  /** Makes a backend that sends a key as the whole value of a header. */
  protected AbstractBackend(String name, Capabilities capabilities, @Nullable String keyHeader) {
    this.name = name;
    this.capabilities = capabilities;
    this.keyHeader = keyHeader;
  }

  /**
   * Returns some capabilities with those that the core provides for any backend that filters:
   * namespaces, instants, and every kind of filter in every call. This list is fixed, so a
   * capability that a later version adds stays off.
   */
  protected static Set<Capability> withTheUsual(Capability... own) {
    Set<Capability> all =
        EnumSet.of(
            Capability.NAMESPACES,
            Capability.INSTANTS,
            Capability.FILTERED_COUNT,
            Capability.FILTERED_SCAN,
            Capability.LIST_FILTERS,
            Capability.STRING_RANGES,
            Capability.NEGATED_RANGES);
    all.addAll(List.of(own));
    return all;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Capabilities capabilities() {
    return capabilities;
  }

  @Override
  public void headers(@Nullable String apiKey, BiConsumer<String, String> header) {
    if (keyHeader == null) {
      Backend.super.headers(apiKey, header);
    } else if (apiKey != null) {
      header.accept(keyHeader, apiKey);
    }
  }
}
