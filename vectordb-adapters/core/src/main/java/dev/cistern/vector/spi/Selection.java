package dev.cistern.vector.spi;

import java.util.ArrayList;
import java.util.List;

/**
 * What a server can tell of a filter: every record that meets {@code sure} matches it, and every
 * record that matches it meets {@code possible}. Mostly they are one clause. Where they differ, the
 * core reads the records in between and tests them itself.
 *
 * <p>For example, a server that compares text by its words finds {@code Team_blue} when asked for
 * {@code team}. Its equality is then the possible clause, and nothing is sure.
 *
 * @param <W> the backend's form of one condition
 */
public record Selection<W>(Clause<W> sure, Clause<W> possible) {
  /** Returns the selection of a clause that means just what the filter does. */
  public static <W> Selection<W> exactly(Clause<W> clause) {
    return new Selection<>(clause, clause);
  }

  /** Returns the selection of a clause that may let too many records through. */
  public static <W> Selection<W> atMost(Clause<W> possible) {
    return new Selection<>(Clause.nothing(), possible);
  }

  /** Returns the selection of the records that match any of several filters. */
  public static <W> Selection<W> any(List<Selection<W>> parts) {
    return join(false, parts);
  }

  /** Joins selections by "and", or else by "or". */
  public static <W> Selection<W> join(boolean conjunction, List<Selection<W>> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    List<Clause<W>> sure = new ArrayList<>(parts.size());
    List<Clause<W>> possible = new ArrayList<>(parts.size());
    boolean exact = true;
    for (Selection<W> part : parts) {
      sure.add(part.sure());
      possible.add(part.possible());
      exact &= part.isExact();
    }
    Clause<W> joined = Clause.join(conjunction, possible);
    return new Selection<>(exact ? joined : Clause.join(conjunction, sure), joined);
  }

  /** Returns a selection in which the records that meet a further clause are possible too. */
  public Selection<W> orPerhaps(Clause<W> doubtful) {
    return new Selection<>(sure, possible.or(doubtful));
  }

  /** Returns whether the server's answer needs no test. */
  public boolean isExact() {
    return sure.equals(possible);
  }
}
