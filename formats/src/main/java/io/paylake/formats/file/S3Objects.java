package io.paylake.formats.file;

import com.google.common.base.Suppliers;
import io.paylake.common.Outages;
import io.paylake.formats.file.InputStorage.Stamp;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Asks S3 about objects, with the credentials, region and endpoint in the AWS SDK's usual places.
 */
final class S3Objects {
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;
  private static final Supplier<S3Client> CLIENT = Suppliers.memoize(S3Objects::connect);

  /** The tag differs between two contents of one object. */
  record Head(Stamp stamp, String tag) {}

  private S3Objects() {}

  /** Other servers than Amazon's seldom have a host name for each bucket. */
  private static S3Client connect() {
    try (S3Client usual = S3Client.create()) {
      boolean isOtherServer = usual.serviceClientConfiguration().endpointOverride().isPresent();
      return S3Client.builder().forcePathStyle(isOtherServer).build();
    }
  }

  static Map<String, Stamp> list(String prefix) throws IOException {
    return ask(
        prefix,
        (bucket, start) -> {
          Map<String, Stamp> objects = new HashMap<>();
          for (S3Object object :
              CLIENT
                  .get()
                  .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(start))
                  .contents()) {
            // Consoles make an empty object for a folder.
            if (!object.key().endsWith("/")) {
              objects.put(
                  "s3://" + bucket + "/" + object.key(),
                  new Stamp(object.size(), object.lastModified().getEpochSecond() * 1000));
            }
          }
          return objects;
        });
  }

  static Head head(String name) throws IOException {
    var head =
        ask(
            name,
            (bucket, key) -> CLIENT.get().headObject(object -> object.bucket(bucket).key(key)));
    return new Head(
        new Stamp(head.contentLength(), head.lastModified().getEpochSecond() * 1000), head.eTag());
  }

  static void download(String name, Path target) throws IOException {
    ask(
        name,
        (bucket, key) -> CLIENT.get().getObject(object -> object.bucket(bucket).key(key), target));
  }

  private static <T> T ask(String name, BiFunction<String, String, T> request) throws IOException {
    String[] bucketAndKey = name.replaceFirst("^s3:/+", "").split("/", 2);
    try {
      return request.apply(bucketAndKey[0], bucketAndKey.length == 1 ? "" : bucketAndKey[1]);
    } catch (SdkException e) {
      int status = e instanceof S3Exception refusal ? refusal.statusCode() : 0;
      throw switch (status) {
        case NOT_FOUND -> new NoSuchFileException(null, null, "S3 has no such bucket or object.");
        case FORBIDDEN -> new AccessDeniedException(null, null, "S3 refuses these credentials.");
        default -> other(e);
      };
    }
  }

  private static IOException other(SdkException failure) {
    String message = String.valueOf(failure.getMessage());
    if (message.matches("(?s)Unable to load (region|credentials) from any.*")) {
      return new IOException(
          "the AWS SDK finds no %s. Set AWS_REGION, and AWS_ACCESS_KEY_ID with AWS_SECRET_ACCESS_KEY, or use a profile or a role."
              .formatted(message.split(" ", 5)[3]));
    }
    return Outages.canHeal(failure)
        ? new InputStorage.Unreachable(message, failure)
        : new IOException(message, failure);
  }
}
