package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Operation;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.http.Secrets;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** One upsert: it checks every record, then encodes and sends batches in parallel. */
final class Upsert {
  private static final int MOST_BYTES_PER_FLOAT = 17;
  // Room for an adapter to write the fields twice over, and to wrap them.
  private static final int FIELD_COPIES = 4;
  private static final int WRAPPING_BYTES = 4096;

  private final String backend;
  private final View<?> view;
  private final BackendCollection<?> collection;
  private final Traits traits;
  private final Scope scope;
  private final Map<String, VectorRecord> byStoredId = new LinkedHashMap<>();
  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final Map<String, String> refused = new ConcurrentHashMap<>();
  private final Buffer buffer = new Buffer();
  private final JsonOut out = new JsonOut(buffer);
  private List<StoredRecord> records = List.of();
  private volatile boolean stopped;
  private long estimatedBytes;
  private int next;
  private byte @Nullable [] nextEncoded;

  Upsert(String backend, View<?> view, List<VectorRecord> input) {
    this.backend = backend;
    this.view = view;
    this.collection = view.collection();
    this.traits = view.mapping().traits();
    this.scope = view.scope();
    for (VectorRecord record : input) {
      if (record.dimension() != input.get(0).dimension()
          && view.mapping().info().dimension().isEmpty()) {
        throw BackendException.invalid(
            String.format(
                Locale.ROOT,
                "record %s has %d dimensions, but record %s has %d",
                Values.quote(record.id()),
                record.dimension(),
                Values.quote(input.get(0).id()),
                input.get(0).dimension()));
      }
      byStoredId.put(view.mapping().storedIdOf(record), record);
    }
  }

  /** Returns false, with nothing written, if the collection has to be opened again first. */
  boolean run(Call call) {
    if (!view.readsBeforeWriting()) {
      return write(call, Map.of());
    }
    Map<String, String> storedIds = new LinkedHashMap<>();
    byStoredId.forEach((id, record) -> storedIds.put(record.id(), id));
    List<String> ids = view.places(storedIds);
    Set<?> keys =
        scope.namespace() == null
            ? byStoredId.keySet()
            : ids.stream()
                .map(id -> Arrays.asList(scope.namespace(), id))
                .collect(Collectors.toSet());
    return view.sharing()
        .inTurn(call, keys, () -> write(call, view.rows(call, ids, Parts.REPLACED)));
  }

  private boolean write(Call call, Map<String, Row> old) {
    records = new ArrayList<>(byStoredId.size());
    byStoredId.forEach(
        (id, record) -> {
          Row replaced = old.isEmpty() ? null : view.find(old, record.id(), id).orElse(null);
          records.add(view.mapping().store(record, id, replaced));
        });
    records.forEach(this::checkSize);
    if (collection.prepare(call, scope, records)) {
      return false;
    }
    long batches =
        Math.max(
            (records.size() - 1) / traits.maxBatchRecords(),
            estimatedBytes / traits.maxBatchBytes());
    try {
      call.inLanes((int) Math.min(batches + 1, records.size()), () -> sendBatches(call));
    } catch (BackendException e) {
      if (written.isEmpty() && refused.isEmpty()) {
        throw e;
      }
      String name = collection.info().name();
      throw partial(e.getMessage(), Failures.translate(backend, Operation.UPSERT, name, e));
    }
    if (!refused.isEmpty()) {
      throw partial("", null);
    }
    view.mapping().findings().settle();
    return true;
  }

  /** Encodes ahead of time only those records that could be too large. */
  private void checkSize(StoredRecord record) {
    long vectorBytes = (long) MOST_BYTES_PER_FLOAT * record.vector().length;
    long otherBytes = record.jsonBytesWithoutVector();
    estimatedBytes += vectorBytes + otherBytes;
    if (vectorBytes + FIELD_COPIES * otherBytes + WRAPPING_BYTES > traits.maxRecordBytes()) {
      long size = encode(record).length + collection.extraBytes(record);
      if (size > traits.maxRecordBytes()) {
        throw BackendException.invalid(
            "record "
                + record.label()
                + " takes "
                + size
                + " bytes, above the limit of "
                + traits.maxRecordBytes());
      }
    }
  }

  private void sendBatches(Call call) {
    try {
      for (Batch batch = nextBatch(); batch != null; batch = nextBatch()) {
        send(call, batch);
      }
    } finally {
      stopped = true; // nothing is left, or this lane has failed
    }
  }

  private void send(Call call, Batch batch) {
    int size = batch.records().size();
    Map<String, String> reasons;
    try {
      reasons = collection.upsert(call, scope, batch);
    } catch (BackendException e) {
      if (e.kind() != BackendException.Kind.TOO_LARGE) {
        throw e;
      }
      if (size == 1 && e.isReplyTooLarge()) {
        throw e; // the record may well have been written
      }
      if (size > 1) { // this server, or a proxy before it, has a lower limit than usual
        send(call, slice(batch, 0, size / 2));
        send(call, slice(batch, size / 2, size));
        return;
      }
      reasons = Map.of(batch.records().get(0).id(), e.getMessage());
    }
    if (!reasons.isEmpty()) {
      Secrets secrets = call.secrets();
      reasons.forEach((id, why) -> refused.put(id, secrets.mask(why)));
    }
    for (StoredRecord record : batch.records()) {
      if (!reasons.containsKey(record.id())) {
        written.add(record.id());
      }
    }
  }

  private synchronized @Nullable Batch nextBatch() {
    if (stopped || next == records.size()) {
      return null;
    }
    int first = next;
    List<byte[]> encoded = new ArrayList<>();
    long bytes = 0;
    while (next < records.size() && encoded.size() < traits.maxBatchRecords()) {
      StoredRecord record = records.get(next);
      byte[] part = nextEncoded == null ? encode(record) : nextEncoded;
      bytes += part.length + 1 + collection.extraBytes(record);
      if (bytes > traits.maxBatchBytes() && !encoded.isEmpty()) {
        nextEncoded = part;
        break;
      }
      nextEncoded = null;
      encoded.add(part);
      next++;
    }
    return new Batch(records.subList(first, next), encoded);
  }

  private byte[] encode(StoredRecord record) {
    try {
      collection.encode(scope, record, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return buffer.readByteArray();
  }

  private PartialWriteException partial(String otherwise, @Nullable Throwable cause) {
    List<String> writtenIds = new ArrayList<>();
    Map<String, String> failures = new LinkedHashMap<>();
    Iterator<VectorRecord> given = byStoredId.values().iterator(); // in the same order
    for (StoredRecord record : records) {
      String userId = given.next().id();
      if (written.contains(record.id())) {
        writtenIds.add(userId);
      } else {
        failures.put(userId, refused.getOrDefault(record.id(), otherwise));
      }
    }
    return Failures.partialWrite(backend, collection.info().name(), writtenIds, failures, cause);
  }

  private static Batch slice(Batch batch, int from, int to) {
    return new Batch(batch.records().subList(from, to), batch.encoded().subList(from, to));
  }
}
