package dev.cistern.vector.internal.calls;

import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Turns a source of pages into a lazy stream. */
final class Pages<T> extends Spliterators.AbstractSpliterator<T> {
  private final Supplier<Optional<Iterator<T>>> nextPage;
  private Iterator<T> page = Collections.emptyIterator();

  private Pages(Supplier<Optional<Iterator<T>>> nextPage) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.nextPage = nextPage;
  }

  /** Returns the items of each page until there is none. Unlike flatMap, it never reads ahead. */
  static <T> Stream<T> stream(Supplier<Optional<Iterator<T>>> nextPage) {
    return StreamSupport.stream(new Pages<>(nextPage), false);
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    while (!page.hasNext()) {
      page = Collections.emptyIterator(); // so that the heap need not hold two pages
      Optional<Iterator<T>> next = nextPage.get();
      if (next.isEmpty()) {
        return false;
      }
      page = next.get();
    }
    action.accept(page.next());
    return true;
  }
}
