package io.paylake.flink;

import org.apache.flink.runtime.rest.HttpMethodWrapper;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.ResponseBody;
import org.apache.flink.runtime.rest.messages.RuntimeMessageHeaders;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonCreator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;

/**
 * A resource of Flink's REST API, read as plain JSON. The API is stable, but Flink's own classes
 * for its answers refuse those of another version.
 */
record JsonResource(String path)
    implements RuntimeMessageHeaders<EmptyRequestBody, JsonResource.Body, EmptyMessageParameters> {
  static final class Body implements ResponseBody {
    final JsonNode json;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Body(JsonNode json) {
      this.json = json;
    }
  }

  @Override
  public String getTargetRestEndpointURL() {
    return path;
  }

  @Override
  public HttpMethodWrapper getHttpMethod() {
    return HttpMethodWrapper.GET;
  }

  @Override
  public Class<EmptyRequestBody> getRequestClass() {
    return EmptyRequestBody.class;
  }

  @Override
  public EmptyMessageParameters getUnresolvedMessageParameters() {
    return EmptyMessageParameters.getInstance();
  }

  @Override
  public Class<Body> getResponseClass() {
    return Body.class;
  }

  @Override
  public HttpResponseStatus getResponseStatusCode() {
    return HttpResponseStatus.OK;
  }

  @Override
  public String getDescription() {
    return path;
  }
}
