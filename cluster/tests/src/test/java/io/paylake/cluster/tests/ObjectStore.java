package io.paylake.cluster.tests;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.domain.Blob;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.GetOptions;
import org.jclouds.blobstore.options.ListContainerOptions;
import org.jclouds.blobstore.util.ForwardingBlobStore;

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

  private final class RecordingStore extends ForwardingBlobStore {
    RecordingStore() {
      super(memory.getBlobStore());
    }

    @Override
    public Blob getBlob(String container, String name, GetOptions options) {
      fetched.add(name);
      return super.getBlob(container, name, options);
    }
  }

  ObjectStore() throws Exception {
    memory.getBlobStore().createContainerInLocation(null, BUCKET);
    server =
        S3Proxy.builder()
            .blobStore(new RecordingStore())
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, KEY, SECRET)
            .ignoreUnknownHeaders(true)
            .build();
    server.start();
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
