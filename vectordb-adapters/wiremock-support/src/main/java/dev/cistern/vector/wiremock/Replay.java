package dev.cistern.vector.wiremock;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the recorded reply to each request of one test.
 *
 * <p>Requests other than GET get their replies once each, in the recorded order. How many GETs a
 * client sends depends on timing, since it probes new sockets and reads descriptions again as they
 * age. So a GET is answered with what the server said at the same stage of the test, which is the
 * number of other requests so far, or else at the nearest stage before.
 */
final class Replay {
  private record Staged(int stage, Exchange exchange) {}

  private final Map<String, List<Staged>> byRequest = new HashMap<>();
  private int stage;

  Replay(List<Exchange> recording) {
    int recordedStage = 0;
    for (Exchange exchange : recording) {
      byRequest
          .computeIfAbsent(exchange.request(), request -> new ArrayList<>())
          .add(new Staged(recordedStage, exchange));
      recordedStage += isGet(exchange.request()) ? 0 : 1;
    }
  }

  synchronized Optional<Exchange> answer(String request) {
    List<Staged> replies = byRequest.getOrDefault(request, List.of());
    if (replies.isEmpty()) {
      return Optional.empty();
    }
    if (!isGet(request)) {
      stage++;
      return Optional.of(replies.remove(0).exchange());
    }
    while (replies.size() > 1
        && replies.get(0).stage() < stage
        && replies.get(1).stage() <= stage) {
      replies.remove(0);
    }
    boolean hasSuccessor = replies.size() > 1 && replies.get(1).stage() <= stage;
    return Optional.of((hasSuccessor ? replies.remove(0) : replies.get(0)).exchange());
  }

  /** Returns the recorded requests, other than GETs, that have not come. */
  synchronized List<String> unsent() {
    return byRequest.entrySet().stream()
        .filter(replies -> !isGet(replies.getKey()) && !replies.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isGet(String request) {
    return request.startsWith("GET ");
  }
}
