package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.CallCancelledException;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Operation;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreBusyException;
import dev.cistern.vector.StoreClosedException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the failures of adapters and of the transport into the exceptions that users get. */
public final class Failures {
  private static final int IDS_IN_MESSAGE = 5;

  private Failures() {}

  public static BackendException closed() {
    return new BackendException(Kind.CLOSED, "the store is closed");
  }

  public static VectorStoreException translate(
      String backend, Operation operation, @Nullable String collection, BackendException cause) {
    String message = prefix(backend, operation, collection) + cause.getMessage();
    var origin = new VectorStoreException.Origin(backend, operation, cause.status());
    return switch (cause.kind()) {
      case INVALID -> new InvalidInputException(message, origin, cause);
      case UNSUPPORTED -> new UnsupportedFeatureException(message, origin, cause);
      case REJECTED -> new RequestRejectedException(message, origin, cause);
      case TOO_LARGE ->
          cause.isReplyTooLarge()
              ? new BadResponseException(message, origin, cause)
              : new RequestRejectedException(message, origin, cause);
      case AUTHENTICATION -> new AuthenticationException(message, origin, cause);
      case NOT_FOUND ->
          collection == null || operation == Operation.CREATE_COLLECTION
              ? new RequestRejectedException(message, origin, cause)
              : new CollectionNotFoundException(message, origin, cause);
      case EXISTS ->
          operation == Operation.CREATE_COLLECTION
              ? new CollectionExistsException(message, origin, cause)
              : new RequestRejectedException(message, origin, cause);
      case THROTTLED, UNAVAILABLE, SERVER_ERROR ->
          new StoreUnavailableException(message, origin, cause);
      case TIMEOUT -> new StoreTimeoutException(message, origin, cause);
      case BAD_RESPONSE -> new BadResponseException(message, origin, cause);
      case BUSY -> new StoreBusyException(message, origin, cause);
      case CANCELLED -> new CallCancelledException(message, origin, cause);
      case CLOSED -> new StoreClosedException(message, origin, cause);
    };
  }

  public static StoreBusyException queueFull(
      String backend, Operation operation, @Nullable String collection, int most) {
    String why = most + " asynchronous calls are waiting already, which is maxQueuedCalls";
    var origin = new VectorStoreException.Origin(backend, operation, 0);
    return new StoreBusyException(prefix(backend, operation, collection) + why, origin, null);
  }

  public static PartialWriteException partialWrite(
      String backend,
      String collection,
      Collection<String> written,
      Map<String, String> failures,
      @Nullable Throwable cause) {
    String message =
        prefix(backend, Operation.UPSERT, collection)
            + written.size()
            + " records were written and "
            + failures.size()
            + (cause == null ? " were not: " : " were not confirmed: ")
            + failures.keySet().stream()
                .limit(IDS_IN_MESSAGE)
                .map(Values::quote)
                .collect(Collectors.joining(", "))
            + (failures.size() > IDS_IN_MESSAGE ? " and more" : "")
            + ". The first failed because: "
            + failures.values().iterator().next();
    var origin = new VectorStoreException.Origin(backend, Operation.UPSERT, 0);
    return new PartialWriteException(message, origin, cause, written, failures);
  }

  /** Waits for a future, and throws what it failed with. */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      future.cancel(false);
      throw new CallCancelledException(Deadline.interrupted().getMessage(), null, e);
    } catch (ExecutionException e) {
      throw unchecked(requireNonNullElse(e.getCause(), e));
    }
  }

  /** Returns a failure from another thread as something to throw on this one. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException known ? known : new CompletionException(failure);
  }

  private static String prefix(String backend, Operation operation, @Nullable String collection) {
    String target = collection == null ? "" : " on " + Values.quote(collection);
    return backend + " " + operation.label() + target + " failed: ";
  }
}
