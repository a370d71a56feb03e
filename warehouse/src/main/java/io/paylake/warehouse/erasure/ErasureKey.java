package io.paylake.warehouse.erasure;

import com.google.common.hash.Hashing;
import io.paylake.common.PaylakeException;
import java.io.Serializable;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;

/**
 * The secret under which erased ids are hashed. It is a property of the namespace, so that no file
 * of a table holds it.
 */
public record ErasureKey(long high, long low) implements Serializable {
  private static final String PROPERTY = "paylake.erasure-key";

  public static Optional<ErasureKey> find(Catalog catalog, Namespace namespace) {
    return Optional.ofNullable(
            catalog instanceof SupportsNamespaces spaces
                ? spaces.loadNamespaceMetadata(namespace).get(PROPERTY)
                : null)
        .map(
            hex ->
                new ErasureKey(
                    HexFormat.fromHexDigitsToLong(hex, 0, 16),
                    HexFormat.fromHexDigitsToLong(hex, 16, 32)));
  }

  static ErasureKey random() {
    var random = new SecureRandom();
    return new ErasureKey(random.nextLong(), random.nextLong());
  }

  public void storeIn(Catalog catalog, Namespace namespace) {
    if (!(catalog instanceof SupportsNamespaces spaces)) {
      throw new PaylakeException(
          "This catalog keeps no properties of a namespace, where the key of erased ids belongs.");
    }
    // The REST client asks the map for a null key, which Map.of refuses.
    spaces.setProperties(
        namespace,
        Collections.singletonMap(
            PROPERTY, HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low)));
  }

  /** SipHash is a keyed hash that is cheap enough for every order. */
  long hash(byte[] bytes, int start, int length) {
    return Hashing.sipHash24(high, low).hashBytes(bytes, start, length).asLong();
  }

  @Override
  public String toString() {
    return "ErasureKey";
  }
}
