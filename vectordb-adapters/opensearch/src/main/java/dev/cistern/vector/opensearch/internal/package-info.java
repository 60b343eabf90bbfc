/** The translation to and from OpenSearch's REST API. */
@NullMarked
package dev.cistern.vector.opensearch.internal;

import org.jspecify.annotations.NullMarked;
