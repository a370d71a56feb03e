package io.paylake.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPipeline;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpHeaderNames;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpServerCodec;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Lets a request through to an embedded Flink's REST API only if its path begins with the secret,
 * and no other web site sent it. The web UI's links are relative, so they keep the secret.
 *
 * <p>Flink finds this class as a service. It leaves a Flink that has no secret alone.
 */
public final class RestGuard implements InboundChannelHandlerFactory {
  /** The answer to any other request. */
  public static final String REFUSAL = "Only the owner of this paylake process may use its Flink.";

  /** Flink masks the value of any option whose name holds the word "secret". */
  static final String SECRET = "paylake.rest.secret";

  @Override
  public int priority() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Optional<ChannelHandler> createHandler(
      Configuration options, Map<String, String> responseHeaders) {
    String secret = options.getString(SECRET, "");
    if (secret.isEmpty()) {
      return Optional.empty();
    }
    Set<String> hosts = new HashSet<>(Set.of("127.0.0.1", "localhost", "[::1]"));
    Stream.of(RestOptions.ADDRESS, RestOptions.BIND_ADDRESS)
        .flatMap(option -> options.getOptional(option).stream())
        .forEach(host -> hosts.add(host.toLowerCase(Locale.ROOT)));
    return Optional.of(new Installer(new Gate("/" + secret + "/", hosts)));
  }

  /**
   * Flink places a service's handler behind the one that writes uploads to disk, which is too late.
   */
  private static final class Installer extends ChannelInboundHandlerAdapter {
    private final Gate gate;

    Installer(Gate gate) {
      this.gate = gate;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      ChannelPipeline pipeline = context.pipeline();
      pipeline.addAfter(pipeline.context(HttpServerCodec.class).name(), null, gate);
    }
  }

  private static final class Gate extends ChannelInboundHandlerAdapter {
    private final String prefix;
    private final Set<String> hosts;
    private boolean refused;

    Gate(String prefix, Set<String> hosts) {
      this.prefix = prefix;
      this.hosts = hosts;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (!refused && message instanceof HttpRequest request) {
        if (hasSecret(request) && isFromOwnSite(request)) {
          request.setUri(request.uri().substring(prefix.length() - 1));
        } else {
          refused = true;
          refuse(context);
        }
      }
      if (refused) {
        ReferenceCountUtil.release(message);
      } else {
        context.fireChannelRead(message);
      }
    }

    private boolean hasSecret(HttpRequest request) {
      String uri = request.uri();
      String start = uri.substring(0, Math.min(uri.length(), prefix.length()));
      return MessageDigest.isEqual(prefix.getBytes(UTF_8), start.getBytes(UTF_8));
    }

    /** Any port will do, since a tunnel may have another. */
    private boolean isFromOwnSite(HttpRequest request) {
      String host = request.headers().get(HttpHeaderNames.HOST, "").toLowerCase(Locale.ROOT);
      return hosts.contains(host.replaceFirst(":\\d+$", ""))
          && request.headers().getAll(HttpHeaderNames.ORIGIN).stream()
              .allMatch(origin -> origin.replaceFirst("^https?://", "").equalsIgnoreCase(host));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The connection ends either way.
    private static void refuse(ChannelHandlerContext context) {
      byte[] body = ("{\"errors\":[\"" + REFUSAL + "\"]}").getBytes(UTF_8);
      var response =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1, HttpResponseStatus.FORBIDDEN, Unpooled.wrappedBuffer(body));
      response
          .headers()
          .set(HttpHeaderNames.CONTENT_TYPE, "application/json")
          .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
          .set(HttpHeaderNames.CONNECTION, "close");
      context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
  }
}
