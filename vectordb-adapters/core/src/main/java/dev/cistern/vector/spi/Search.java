package dev.cistern.vector.spi;

/**
 * One search.
 *
 * @param <W> the backend's form of a filter
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record Search<W>(float[] vector, int limit, W where, boolean withVectors) {}
