package dev.cistern.vector.spi;

import dev.cistern.vector.Metric;

/** What a backend calls each {@link Metric}. */
public record MetricNames(String cosine, String dotProduct, String euclidean) {
  /** Returns the backend's name for a metric. */
  public String of(Metric metric) {
    return switch (metric) {
      case COSINE -> cosine;
      case DOT_PRODUCT -> dotProduct;
      case EUCLIDEAN -> euclidean;
    };
  }

  /** Returns the metric of a name in any case, or refuses the collection that has this name. */
  public Metric parse(String name) {
    for (Metric metric : Metric.values()) {
      if (of(metric).equalsIgnoreCase(name)) {
        return metric;
      }
    }
    throw BackendException.unsupported(
        "no Metric stands for its measure, %s, which is none of %s, %s and %s"
            .formatted(name, cosine, dotProduct, euclidean));
  }
}
