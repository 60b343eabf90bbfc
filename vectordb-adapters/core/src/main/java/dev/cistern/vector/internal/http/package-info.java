/**
 * Gets one request to a server and its reply back: sockets, pools, nodes, retries and deadlines.
 */
@NullMarked
package dev.cistern.vector.internal.http;

import org.jspecify.annotations.NullMarked;
