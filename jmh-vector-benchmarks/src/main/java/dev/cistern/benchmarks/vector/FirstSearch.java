package dev.cistern.benchmarks.vector;

import java.io.IOException;
import java.util.Arrays;

/** The program that {@link Startup} times: it opens a client, searches once, and says so. */
public final class FirstSearch {
  static final String FOUND = "first search done";

  private FirstSearch() {}

  /** Takes the backend, library, HTTP URL, gRPC port, collection and dimension. */
  public static void main(String[] args) throws IOException {
    Endpoint endpoint = new Endpoint(args[2], Integer.parseInt(args[3]), args[4]);
    float[] vector = new float[Integer.parseInt(args[5])];
    Arrays.fill(vector, (float) (1 / Math.sqrt(vector.length)));
    Database.named(args[0]).open(Library.valueOf(args[1]), endpoint).checkedSearch(vector);
    System.out.println(FOUND);
    // The launcher reads this process's CPU time, and then closes the pipe.
    System.in.readAllBytes();
    System.exit(0);
  }
}
