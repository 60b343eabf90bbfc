package dev.cistern.vector.wiremock;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplayTest {
  private final Replay replay =
      new Replay(
          List.of(
              said("GET /a", "absent"),
              said("GET /a", "absent"),
              said("PUT /a", "made"),
              said("GET /a", "busy"),
              said("GET /a", "ready"),
              said("PUT /a", "exists")));

  @Test
  void answersOtherRequestsOnceEachInOrder() {
    assertThat(answers("PUT /a", "PUT /a", "PUT /a", "PUT /b"))
        .containsExactly("made", "exists", "unknown", "unknown");
  }

  @Test
  void fewerOrMoreGetsThanWereRecordedSeeTheirOwnStage() {
    assertThat(answers("GET /a", "PUT /a", "GET /a", "GET /a", "GET /a", "PUT /a", "GET /a"))
        .containsExactly("absent", "made", "busy", "ready", "ready", "exists", "ready");
  }

  @Test
  void knowsWhichWritesHaveNotCome() {
    assertThat(answers("PUT /a")).containsExactly("made");
    assertThat(replay.unsent()).containsExactly("PUT /a");
    assertThat(answers("PUT /a")).containsExactly("exists");
    assertThat(replay.unsent()).isEmpty();
  }

  @Test
  void aGetNeverSeesALaterStage() {
    assertThat(answers("GET /a", "GET /a", "GET /a")).containsOnly("absent");
  }

  private List<String> answers(String... requests) {
    return Stream.of(requests)
        .map(request -> replay.answer(request).map(Exchange::reply).orElse("unknown"))
        .toList();
  }

  private static Exchange said(String request, String reply) {
    return new Exchange(request, 200, Map.of(), reply);
  }
}
