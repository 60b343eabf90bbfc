/**
 * What borrowers and returners do on their own threads, without locks.
 *
 * <p>Each object sits in a {@code Slot}, and changes hands by a compare-and-set on that slot's
 * word. The diagram is in {@code SlotState}. A {@code Lane} holds the slots that one key's or
 * tenant's borrowers may take without asking. When that is not enough, they turn to the
 * coordinator, of which this package knows only the {@code Desk}.
 */
@NullMarked
package dev.cistern.internal.lending;

import org.jspecify.annotations.NullMarked;
