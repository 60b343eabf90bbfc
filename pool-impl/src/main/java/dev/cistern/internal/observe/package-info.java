/**
 * What users see of a pool: statistics, listeners, the log, JMX and Flight Recorder. The other
 * packages report to this one, which knows nothing of them.
 */
@NullMarked
package dev.cistern.internal.observe;

import org.jspecify.annotations.NullMarked;
