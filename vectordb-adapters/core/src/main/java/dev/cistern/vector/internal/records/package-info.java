/** Maps records and filters between what users see and what a backend stores. It sends nothing. */
@NullMarked
package dev.cistern.vector.internal.records;

import org.jspecify.annotations.NullMarked;
