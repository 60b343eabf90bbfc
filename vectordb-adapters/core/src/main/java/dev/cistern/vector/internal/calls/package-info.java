/** Runs users' calls, each as any number of requests, through the mapping and an adapter. */
@NullMarked
package dev.cistern.vector.internal.calls;

import org.jspecify.annotations.NullMarked;
