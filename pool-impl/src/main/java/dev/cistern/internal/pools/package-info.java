/** The pools and lenders that users hold. They check arguments and pass calls on. */
@NullMarked
package dev.cistern.internal.pools;

import org.jspecify.annotations.NullMarked;
