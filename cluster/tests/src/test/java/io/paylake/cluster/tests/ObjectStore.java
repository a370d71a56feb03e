package io.paylake.cluster.tests;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.domain.Blob;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.GetOptions;
import org.jclouds.blobstore.options.ListContainerOptions;
import org.jclouds.blobstore.util.ForwardingBlobStore;
import org.jclouds.http.HttpResponse;
import org.jclouds.http.HttpResponseException;

/** An S3 server on loopback that checks signatures, with one bucket in memory. */
final class ObjectStore implements AutoCloseable {
  static final String LOCATION = "s3://lake/warehouse";
  static final String SECRET = "secret-of-the-object-store";
  private static final String BUCKET = "lake";
  private static final String KEY = "paylake";

  private final BlobStoreContext memory =
      ContextBuilder.newBuilder("transient").credentials(KEY, SECRET).build(BlobStoreContext.class);
  private final S3Proxy server;

  /** The names of the objects that clients have read. */
  final List<String> fetched = new CopyOnWriteArrayList<>();

  /** The objects for which a read gets the status 503. */
  final List<String> refused = new CopyOnWriteArrayList<>();

  private final class RecordingStore extends ForwardingBlobStore {
    RecordingStore() {
      super(memory.getBlobStore());
    }

    @Override
    public Blob getBlob(String container, String name, GetOptions options) {
      if (refused.contains(name)) {
        throw new HttpResponseException(
            "Slow down.", null, HttpResponse.builder().statusCode(503).build());
      }
      fetched.add(name);
      return super.getBlob(container, name, options);
    }
  }

  ObjectStore() throws Exception {
    memory.getBlobStore().createContainerInLocation(null, BUCKET);
    BlobStore recording = new RecordingStore();
    server =
        S3Proxy.builder()
            .blobStore(recording)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, KEY, SECRET)
            .ignoreUnknownHeaders(true)
            .build();
    server.setBlobStoreLocator(
        (key, bucket, name) -> isValid(key) ? Map.entry(SECRET, recording) : null);
    server.start();
  }

  private static boolean isValid(String key) {
    return KEY.equals(key)
        || (key != null
            && key.matches("until\\d+")
            && Long.parseLong(key.substring("until".length())) > System.currentTimeMillis());
  }

  /** Returns the same properties with a key that the store takes only for a while. */
  Map<String, String> expiringIn(long millis) {
    long expiry = System.currentTimeMillis() + millis;
    Map<String, String> properties = new HashMap<>(properties());
    properties.put("s3.access-key-id", "until" + expiry);
    properties.put("s3.session-token-expires-at-ms", "" + expiry);
    return properties;
  }

  /** Returns the variables with which the AWS SDK reaches the store. */
  Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        "http://localhost:" + server.getPort(),
        "AWS_REGION",
        "us-east-1",
        "AWS_ACCESS_KEY_ID",
        KEY,
        "AWS_SECRET_ACCESS_KEY",
        SECRET);
  }

  /** Returns the options of Flink's S3 plugin. */
  Map<String, String> flinkOptions() {
    return Map.of(
        "s3.endpoint",
        "http://127.0.0.1:" + server.getPort(),
        "s3.endpoint.region",
        "us-east-1",
        "s3.path.style.access",
        "true",
        "s3.access-key",
        KEY,
        "s3.secret-key",
        SECRET);
  }

  void put(String name, byte[] content) {
    memory
        .getBlobStore()
        .putBlob(BUCKET, memory.getBlobStore().blobBuilder(name).payload(content).build());
  }

  /** Removes an object, and returns what it held. */
  byte[] take(String name) throws IOException {
    try (var in = memory.getBlobStore().getBlob(BUCKET, name).getPayload().openStream()) {
      memory.getBlobStore().removeBlob(BUCKET, name);
      return in.readAllBytes();
    }
  }

  /** Returns the catalog properties with which a client reaches the store. */
  Map<String, String> properties() {
    return Map.of(
        "s3.endpoint",
        "http://127.0.0.1:" + server.getPort(),
        "s3.path-style-access",
        "true",
        "s3.access-key-id",
        KEY,
        "s3.secret-access-key",
        SECRET,
        "client.region",
        "us-east-1");
  }

  List<String> objects() {
    return memory
        .getBlobStore()
        .list(BUCKET, ListContainerOptions.Builder.recursive().maxResults(100_000))
        .stream()
        .map(StorageMetadata::getName)
        .toList();
  }

  @Override
  public void close() throws Exception {
    server.stop();
    memory.close();
  }
}
