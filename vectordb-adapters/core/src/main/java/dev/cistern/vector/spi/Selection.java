package dev.cistern.vector.spi;

/**
 * What a server can tell of a filter: every record that meets {@code sure} matches it, and every
 * record that matches it meets {@code possible}. Mostly they are one clause. Where they differ, the
 * core reads the records in between and tests them itself.
 *
 * <p>For example, a server that compares text by its words finds {@code Team_blue} when asked for
 * {@code team}. Its equality is then the possible clause, and nothing is sure.
 *
 * @param <W> the backend's form of a filter
 */
public record Selection<W>(W sure, W possible) {
  /** Returns the selection of a clause that means just what the filter does. */
  public static <W> Selection<W> exactly(W clause) {
    return new Selection<>(clause, clause);
  }

  /** Returns whether the server's answer needs no test. */
  public boolean isExact() {
    return sure == possible || sure.equals(possible);
  }
}
