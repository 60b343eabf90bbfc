/** Checks and compares the values that users give. Every other package may use it. */
@NullMarked
package dev.cistern.vector.internal.values;

import org.jspecify.annotations.NullMarked;
