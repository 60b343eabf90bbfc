/**
 * Time, threads and ways of running code that survive errors. Nothing here knows what a pool does,
 * and any thread may use it unless a class says otherwise.
 */
@NullMarked
package dev.cistern.internal.runtime;

import org.jspecify.annotations.NullMarked;
