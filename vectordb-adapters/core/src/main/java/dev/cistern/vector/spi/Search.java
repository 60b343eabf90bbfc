package dev.cistern.vector.spi;

/**
 * One search.
 *
 * @param <W> the backend's form of one condition
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record Search<W>(float[] vector, int limit, Clause<W> where, boolean withVectors) {}
