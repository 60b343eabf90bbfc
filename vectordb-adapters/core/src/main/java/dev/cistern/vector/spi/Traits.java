package dev.cistern.vector.spi;

import dev.cistern.vector.internal.values.StoredIds;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which collection a name was found to mean, how it stores ids, namespaces, text and numbers, and
 * how much fits in a request.
 */
public final class Traits {
  /** How records of different namespaces are kept apart. */
  public enum Namespaces {
    /** By the backend: the adapter passes on {@link Scope#namespace}. */
    NATIVE,
    /** By stored ids, reserved fields and filters, without the adapter's help. */
    EMULATED,
    /** Not at all, so they are refused. */
    NONE
  }

  /** What the backend does to numbers. The core makes up for it with reserved fields. */
  public enum Numbers {
    /** Nothing. */
    EXACT,
    /** It returns a long as a double. */
    AS_DOUBLES,
    /** It returns a whole double as a long. */
    WHOLE_AS_LONGS,
    /** It may change the last digit of a {@linkplain Decimals long decimal}. */
    BLURRED
  }

  /** Who made a collection, as far as its description tells. */
  public enum Origin {
    /** This library. */
    OWN,
    /** Perhaps another client, so the core looks at some records to find their layout. */
    OTHER,
    /** Like {@link #OTHER}, and no record can be in an emulated namespace. */
    OTHER_WITHOUT_NAMESPACES
  }

  // A private copy that nothing changes.
  private final Builder settings;

  private Traits(Builder settings) {
    this.settings = settings;
  }

  /** Returns a builder holding the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns whether an id is a UUID in the one spelling that backends return: lower case. */
  public static boolean isCanonicalUuid(String id) {
    boolean fits = id.length() == 36;
    for (int i = 0; fits && i < 36; i++) { // a pattern would be a tenth of the cost of a record
      char c = id.charAt(i);
      boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
      fits = dash ? c == '-' : (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
    }
    return fits;
  }

  /**
   * Returns what an id becomes when it is not kept, outside any emulated namespace. An adapter that
   * comes to keep more ids needs this to find the records that were stored before.
   */
  public static String mappedId(String id) {
    return StoredIds.map("", id);
  }

  /** Returns whether the backend keeps this id byte for byte. */
  public boolean keepsId(String id) {
    return settings.keptIds.test(id);
  }

  /** Returns the only ids that the collection can hold, or null if others can be mapped. */
  public @Nullable String onlyIds() {
    return settings.onlyIds;
  }

  /** Returns the value of {@link Builder#identity}. */
  public Object identity() {
    return settings.identity;
  }

  /** Returns the value of {@link Builder#description}. */
  public Object description() {
    return settings.description;
  }

  /** Returns the value of {@link Builder#vectorField}. */
  public String vectorField() {
    return settings.vectorField;
  }

  /** Returns the value of {@link Builder#schemaMarks}. */
  public Set<String> schemaMarks() {
    return settings.schemaMarks;
  }

  /** Returns the value of {@link Builder#host}. */
  public @Nullable String host() {
    return settings.host;
  }

  /** Returns the value of {@link Builder#namespaces}. */
  public Namespaces namespaces() {
    return settings.namespaces;
  }

  /** Returns the value of {@link Builder#textField}. */
  public @Nullable String textField() {
    return settings.textField;
  }

  /** Returns the value of {@link Builder#textColumn}. */
  public @Nullable String textColumn() {
    return settings.textColumn;
  }

  /** Returns the kind given to {@link Builder#numbers}. */
  public Numbers numbers() {
    return settings.numbers;
  }

  /** Returns whether a top-level field is among those given to {@link Builder#numbers}. */
  public boolean changesNumbersOf(String field) {
    return settings.numberFields.test(field);
  }

  /** Returns the value of {@link Builder#origin}. */
  public Origin origin() {
    return settings.origin;
  }

  /** Returns the value of {@link Builder#keepsInstants}. */
  public boolean keepsInstants() {
    return settings.keepsInstants;
  }

  /** Returns the value of {@link Builder#readsBeforeWriting}. */
  public boolean readsBeforeWriting() {
    return settings.readsBeforeWriting;
  }

  /** Returns the value of {@link Builder#rereadsBeforeWriting}. */
  public boolean rereadsBeforeWriting() {
    return settings.rereadsBeforeWriting;
  }

  /** Returns the value of {@link Builder#searchesShareSettings}. */
  public boolean searchesShareSettings() {
    return settings.searchesShareSettings;
  }

  /** Returns the value of {@link Builder#maxCandidates}. */
  public int maxCandidates() {
    return settings.maxCandidates;
  }

  /** Returns the value of {@link Builder#flushes}. */
  public boolean flushes() {
    return settings.flushes;
  }

  /** Returns the value of {@link Builder#rereads}. */
  public boolean rereads() {
    return settings.rereads;
  }

  /** Returns the count given to {@link Builder#batches}. */
  public int maxBatchRecords() {
    return settings.maxBatchRecords;
  }

  /** Returns the size given to {@link Builder#batches}. */
  public long maxBatchBytes() {
    return settings.maxBatchBytes;
  }

  /** Returns the value of {@link Builder#maxRecordBytes}. */
  public long maxRecordBytes() {
    return settings.maxRecordBytes;
  }

  /** Returns the value of {@link Builder#maxIds}. */
  public int maxIds() {
    return settings.maxIds;
  }

  /** Returns the value of {@link Builder#maxSearches}. */
  public int maxSearches() {
    return settings.maxSearches;
  }

  /** Collects the traits. */
  public static final class Builder {
    private Object identity = "";
    private Object description = "";
    private String vectorField = Vectors.UNNAMED;
    private Set<String> schemaMarks = Set.of();
    private @Nullable String host;
    private Predicate<String> keptIds = id -> true;
    private @Nullable String onlyIds;
    private Namespaces namespaces = Namespaces.EMULATED;
    private @Nullable String textField;
    private @Nullable String textColumn;
    private Numbers numbers = Numbers.EXACT;
    private Predicate<String> numberFields = field -> true;
    private Origin origin = Origin.OWN;
    private boolean keepsInstants;
    private boolean readsBeforeWriting;
    private boolean rereadsBeforeWriting;
    private boolean searchesShareSettings;
    private int maxCandidates = 10_000;
    private boolean flushes;
    private boolean rereads = true;
    private int maxBatchRecords = 500;
    private long maxBatchBytes = 4L << 20;
    private long maxRecordBytes = 16L << 20;
    private int maxIds = 1000;
    private int maxSearches = 1;

    private Builder() {}

    /**
     * Gives a value that, with the collection's info, stays equal for as long as the name means the
     * same collection. A scan stops when either changes.
     */
    public Builder identity(Object identity) {
      this.identity = identity;
      return this;
    }

    /**
     * Gives all else that was read at opening. After a call fails as {@code REJECTED}, {@code
     * NOT_FOUND} or {@code BAD_RESPONSE}, the core opens the collection again, and repeats the call
     * if this or the identity has changed.
     */
    public Builder description(Object description) {
      this.description = description;
      return this;
    }

    /** Gives the name of the vector in use, so that it stays in use if a second one is added. */
    public Builder vectorField(String vectorField) {
      this.vectorField = vectorField;
      return this;
    }

    /**
     * Gives what helps to tell which framework made the collection: the names of its fields, and
     * facts such as {@code vector:embedding}.
     */
    public Builder schemaMarks(Set<String> schemaMarks) {
      this.schemaMarks = schemaMarks;
      return this;
    }

    /** Gives the discovered host that serves the records, for raw requests. */
    public Builder host(String host) {
      this.host = host;
      return this;
    }

    /** Sets which ids are sent as they are; others become UUIDs. All by default. */
    public Builder keptIds(Predicate<String> keptIds) {
      this.keptIds = keptIds;
      this.onlyIds = null;
      return this;
    }

    /**
     * Sets the only ids that the collection can hold, which rules out emulated namespaces.
     *
     * @param description for errors, such as "64-bit integers"
     */
    public Builder onlyIds(Predicate<String> ids, String description) {
      this.keptIds = ids;
      this.onlyIds = description;
      return this;
    }

    /** Sets how namespaces are kept apart. Emulated by default. */
    public Builder namespaces(Namespaces namespaces) {
      this.namespaces = namespaces;
      return this;
    }

    /**
     * Has the text stored as the field of this name, unless the user or a framework names another.
     * By default the adapter gets it apart.
     */
    public Builder textField(@Nullable String textField) {
      this.textField = textField;
      return this;
    }

    /** Gives the name, if it has one, of the place where the adapter keeps the text apart. */
    public Builder textColumn(@Nullable String textColumn) {
      this.textColumn = textColumn;
      return this;
    }

    /** Sets what the backend does to the numbers in these top-level fields. Nothing by default. */
    public Builder numbers(Numbers numbers, Predicate<String> fields) {
      this.numbers = numbers;
      this.numberFields = fields;
      return this;
    }

    /** Sets who made the collection. This library by default. */
    public Builder origin(Origin origin) {
      this.origin = origin;
      return this;
    }

    /**
     * Says that the adapter takes and returns instants. By default the core stores them as strings.
     */
    public Builder keepsInstants(boolean keepsInstants) {
      this.keepsInstants = keepsInstants;
      return this;
    }

    /**
     * Has each upsert read the records that it replaces, as where they have parts that users do not
     * see. Upserts of one id from one store then take turns.
     */
    public Builder readsBeforeWriting(boolean readsBeforeWriting) {
      this.readsBeforeWriting = readsBeforeWriting;
      return this;
    }

    /** Has the collection opened again before each upsert, as where a schema fixes types. */
    public Builder rereadsBeforeWriting(boolean rereadsBeforeWriting) {
      this.rereadsBeforeWriting = rereadsBeforeWriting;
      return this;
    }

    /** Says that the searches of one request can differ only in their vectors. */
    public Builder searchesShareSettings(boolean searchesShareSettings) {
      this.searchesShareSettings = searchesShareSettings;
      return this;
    }

    /** Sets the most results that the core asks for when it has to test them. 10,000 by default. */
    public Builder maxCandidates(int maxCandidates) {
      this.maxCandidates = maxCandidates;
      return this;
    }

    /** Says that a bulk load may skip visibility and end with {@link BackendCollection#flush}. */
    public Builder flushes(boolean flushes) {
      this.flushes = flushes;
      return this;
    }

    /**
     * Sets whether the collection is opened again every few seconds while in use, and before each
     * delete by a filter, in case its name now means another. True by default.
     */
    public Builder rereads(boolean rereads) {
      this.rereads = rereads;
      return this;
    }

    /**
     * Sets where upsert batches are cut: 500 records and 4 MiB by default. The size counts the
     * records alone, and a larger record goes in a batch of its own.
     */
    public Builder batches(int maxRecords, long maxBytes) {
      this.maxBatchRecords = maxRecords;
      this.maxBatchBytes = maxBytes;
      return this;
    }

    /** Sets the encoded size above which a record is refused. 16 MiB by default. */
    public Builder maxRecordBytes(long maxRecordBytes) {
      this.maxRecordBytes = maxRecordBytes;
      return this;
    }

    /** Sets the most ids in a fetch, a delete or a page of a scan. 1,000 by default. */
    public Builder maxIds(int maxIds) {
      this.maxIds = maxIds;
      return this;
    }

    /** Sets the most searches in one request. With the default of 1 they run in parallel. */
    public Builder maxSearches(int maxSearches) {
      this.maxSearches = maxSearches;
      return this;
    }

    /** Returns the traits. */
    public Traits build() {
      Builder copy = new Builder();
      copy.identity = identity;
      copy.description = description;
      copy.vectorField = vectorField;
      copy.schemaMarks = schemaMarks;
      copy.host = host;
      copy.keptIds = keptIds;
      copy.onlyIds = onlyIds;
      copy.namespaces =
          onlyIds != null && namespaces == Namespaces.EMULATED ? Namespaces.NONE : namespaces;
      copy.textField = textField;
      copy.textColumn = textColumn;
      copy.numbers = numbers;
      copy.numberFields = numberFields;
      copy.origin = origin;
      copy.keepsInstants = keepsInstants;
      copy.readsBeforeWriting = readsBeforeWriting;
      copy.rereadsBeforeWriting = rereadsBeforeWriting;
      copy.searchesShareSettings = searchesShareSettings;
      copy.maxCandidates = maxCandidates;
      copy.flushes = flushes;
      copy.rereads = rereads;
      copy.maxBatchRecords = maxBatchRecords;
      copy.maxBatchBytes = maxBatchBytes;
      copy.maxRecordBytes = maxRecordBytes;
      copy.maxIds = maxIds;
      copy.maxSearches = maxSearches;
      return new Traits(copy);
    }
  }
}
