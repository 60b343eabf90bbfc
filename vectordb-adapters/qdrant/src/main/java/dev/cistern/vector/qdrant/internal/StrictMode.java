package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonObject;

/**
 * The limits of a collection's strict mode that requests can be shaped to fit. The others, such as
 * the collection's size, are for the server to enforce.
 *
 * @param maxPage the most points in a page of a scan
 * @param maxConditions the most conditions in a filter
 * @param maxList the most values in one condition
 * @param needsIndexes whether a filter on a field without an index is refused
 */
record StrictMode(
    int maxPage,
    int maxUpsert,
    int maxSearches,
    int maxConditions,
    int maxList,
    int maxIndexes,
    boolean countsExactly,
    boolean needsIndexes) {
  /** Each point takes a token, and a batch that needs a full minute's would outwait its call. */
  private static final int BATCHES_PER_MINUTE = 4;

  static StrictMode of(JsonObject config) {
    JsonObject strict = Descriptions.is(config, "enabled", true) ? config : new JsonObject();
    int writeRate = limit(strict, "write_rate_limit");
    // A read takes one token, and one more for each condition.
    int affordableConditions = limit(strict, "read_rate_limit") - 1;
    return new StrictMode(
        limit(strict, "max_query_limit"),
        Math.min(
            limit(strict, "upsert_max_batchsize"), Math.max(1, writeRate / BATCHES_PER_MINUTE)),
        limit(strict, "search_max_batchsize"),
        Math.min(limit(strict, "filter_max_conditions"), affordableConditions),
        limit(strict, "condition_max_size"),
        limit(strict, "max_payload_index_count"),
        !Descriptions.is(strict, "search_allow_exact", false),
        Descriptions.is(strict, "unindexed_filtering_retrieve", false)
            || Descriptions.is(strict, "unindexed_filtering_update", false));
  }

  private static int limit(JsonObject strict, String name) {
    return Descriptions.positive(strict, name, Integer.MAX_VALUE);
  }
}
