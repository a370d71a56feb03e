package io.paylake.feed.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Posts JSON to a secret URL. It follows no redirect. Of a failure it tells only the status or the
 * exception's class, since an answer or an exception's text may quote the URL.
 */
final class Webhook {
  /** These object to the body, so sending it again cannot help. */
  private static final Set<Integer> BAD_BODY = Set.of(400, 413, 422);

  private final URI url;
  private final Duration timeout;
  private final HttpClient client;

  /** What came of one request. */
  sealed interface Answer {
    record Taken() implements Answer {}

    record Refused(int status) implements Answer {}

    record Failed(String reason, Duration retryAfter) implements Answer {}
  }

  Webhook(URI url, Duration timeout) {
    this.url = url;
    this.timeout = timeout;
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(timeout)
            .build();
  }

  Answer post(String json) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .header("Content-Type", "application/json; charset=utf-8")
            .POST(HttpRequest.BodyPublishers.ofString(json, UTF_8))
            .build();
    // A request's own timeout ends with the headers, and would let a body trickle for ever.
    Future<HttpResponse<Void>> response =
        client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return answerOf(response.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      return new Answer.Failed("no answer in time", Duration.ZERO);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      return new Answer.Failed(cause.getClass().getSimpleName(), Duration.ZERO);
    } finally {
      response.cancel(true);
    }
  }

  private static Answer answerOf(HttpResponse<Void> response) {
    int status = response.statusCode();
    if (status / 100 == 2) {
      return new Answer.Taken();
    }
    if (BAD_BODY.contains(status)) {
      return new Answer.Refused(status);
    }
    String seconds =
        response.headers().firstValue("Retry-After").filter(s -> s.matches("\\d{1,3}")).orElse("0");
    return new Answer.Failed("HTTP " + status, Duration.ofSeconds(Long.parseLong(seconds)));
  }
}
