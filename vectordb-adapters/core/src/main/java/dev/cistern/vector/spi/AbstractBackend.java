package dev.cistern.vector.spi;

import dev.cistern.vector.Capabilities;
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
