package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.List;

/** How records lie in an index's documents. */
interface OpenSearchRecords {
  /** Returns the fields that a read leaves on the server. */
  List<String> unreadFields(Parts parts);

  void writeSource(StoredRecord record, JsonOut out) throws IOException;

  void readSource(JsonIn in, Parts parts, Document into) throws IOException;
}
