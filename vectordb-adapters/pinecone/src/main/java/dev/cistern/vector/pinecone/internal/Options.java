package dev.cistern.vector.pinecone.internal;

/**
 * A store's settings that are Pinecone's own.
 *
 * @param cloud with {@code region}, where new indexes are made
 * @param privateEndpoint whether records must never travel to an index's public host
 */
public record Options(String apiVersion, String cloud, String region, boolean privateEndpoint) {}
