package io.paylake.warehouse.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.paylake.common.Dimensions;
import io.paylake.common.Fact;
import io.paylake.common.Input;
import io.paylake.common.LateRecord;
import io.paylake.common.Order;
import io.paylake.common.PaylakeException;
import io.paylake.common.PerInput;
import io.paylake.common.Pseudonyms;
import io.paylake.common.Reject;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.warehouse.GuardedCommit;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.mapping.MappingHistory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.iceberg.util.ByteBuffers;

/**
 * The erased users, known only by keyed hashes. It puts a user's pseudonym in the place of the id,
 * and returns the very same object where there is nothing to replace. Several threads may use it.
 */
public final class ErasedUsers implements Pseudonyms {
  public static final ErasedUsers NONE =
      new ErasedUsers(
          new ErasureKey(0, 0), new long[0], new int[0], PerInput.of(input -> List.of()));

  private static final String HASHES = "paylake.erased.hashes";
  private static final String IN_STATE = "paylake.erased.hashes-in-state";
  private static final String LENGTHS = "paylake.erased.lengths";
  private static final int FULL_WIDTH_OFFSET = 0xFEE0;
  private static final String DROPPED =
      "The row held an erased user's id, so its bytes were dropped.";

  private final ErasureKey key;

  /** Sorted, of each id and of the other spellings that a reject may have of it. */
  private final long[] hashes;

  /** The distinct lengths of those in bytes, which say what parts of a reject to hash. */
  private final int[] lengths;

  /** The places of the dimensions that are mapped to the user's field. */
  private final PerInput<List<Integer>> userDimensions;

  private ErasedUsers(
      ErasureKey key, long[] hashes, int[] lengths, PerInput<List<Integer>> userDimensions) {
    this.key = key;
    this.hashes = hashes;
    this.lengths = lengths;
    this.userDimensions = userDimensions;
  }

  public static ErasedUsers in(Warehouse warehouse) {
    if (warehouse.corrections().property(HASHES) == null) {
      return NONE;
    }
    ErasureKey key =
        ErasureKey.find(warehouse.catalog(), warehouse.namespace())
            .orElseThrow(
                () ->
                    new PaylakeException(
                        "The namespace has lost its property paylake.erasure-key, without which erased users would come back. Restore it from a copy of the warehouse."));
    return of(warehouse, key, List.of());
  }

  /** Returns the warehouse's list with more users, and gives the warehouse a key if it has none. */
  public static ErasedUsers adding(Collection<String> ids, Warehouse warehouse) {
    in(warehouse);
    Optional<ErasureKey> known = ErasureKey.find(warehouse.catalog(), warehouse.namespace());
    ErasureKey key = known.orElseGet(ErasureKey::random);
    if (known.isEmpty()) {
      key.storeIn(warehouse.catalog(), warehouse.namespace());
    }
    return of(warehouse, key, ids.stream().flatMap(ErasedUsers::spellings).toList());
  }

  /**
   * Returns the users whom the join knows by their pseudonyms. It must know each user by one name,
   * or it would count them twice. So a user who is erased while it has state is hidden only as rows
   * are written, until that state is next built anew.
   */
  public ErasedUsers inState(Warehouse warehouse, boolean builtAnew) {
    if (builtAnew && hashes.length > 0) {
      warehouse
          .seals()
          .newCommit()
          .set(IN_STATE, warehouse.corrections().iceberg().properties().getOrDefault(HASHES, ""))
          .commit();
    }
    return new ErasedUsers(
        key, numbers(warehouse.seals(), IN_STATE).toArray(), lengths, userDimensions);
  }

  /**
   * A row may escape the id or have it in full width, and a reject's context holds its Kafka key in
   * base64.
   */
  private static Stream<byte[]> spellings(String id) {
    String escaped = StringEscapeUtils.escapeJson(id);
    String lowerCase =
        Pattern.compile("\\\\u\\w{4}")
            .matcher(escaped)
            .replaceAll(
                escape -> Matcher.quoteReplacement(escape.group().toLowerCase(Locale.ROOT)));
    String asKey = "\"key\":\"" + Base64.getEncoder().encodeToString(id.getBytes(UTF_8)) + "\"";
    String fullWidth =
        id.chars()
            .map(each -> each > ' ' && each <= '~' ? each + FULL_WIDTH_OFFSET : each)
            .mapToObj(each -> String.valueOf((char) each))
            .collect(Collectors.joining());
    return Stream.of(id, escaped, lowerCase, id.replace("\"", "\"\""), fullWidth, asKey)
        .map(spelling -> spelling.getBytes(UTF_8));
  }

  private static ErasedUsers of(Warehouse warehouse, ErasureKey key, List<byte[]> more) {
    return new ErasedUsers(
        key,
        LongStream.concat(
                numbers(warehouse.corrections(), HASHES),
                more.stream().mapToLong(bytes -> key.hash(bytes, 0, bytes.length)))
            .sorted()
            .distinct()
            .toArray(),
        IntStream.concat(
                numbers(warehouse.corrections(), LENGTHS).mapToInt(Math::toIntExact),
                more.stream().mapToInt(bytes -> bytes.length))
            .sorted()
            .distinct()
            .toArray(),
        PerInput.of(input -> userDimensions(warehouse, input)));
  }

  private static LongStream numbers(TypedTable<?> table, String property) {
    return Stream.ofNullable(table.property(property))
        .flatMap(Pattern.compile(" ")::splitAsStream)
        .mapToLong(hex -> Long.parseUnsignedLong(hex, 16));
  }

  private static List<Integer> userDimensions(Warehouse warehouse, Input input) {
    return new MappingHistory(warehouse.seals(), warehouse.corrections())
        .userDimensions(warehouse.config(), input).stream()
            .map(warehouse.settings().dimensions(input)::indexOf)
            .filter(place -> place >= 0)
            .toList();
  }

  /** Adds the list to a commit of {@code corrections}. No undo takes it back. */
  public void addTo(GuardedCommit commit) {
    commit.set(
        HASHES, LongStream.of(hashes).mapToObj(Long::toHexString).collect(Collectors.joining(" ")));
    commit.set(
        LENGTHS,
        IntStream.of(lengths).mapToObj(Integer::toHexString).collect(Collectors.joining(" ")));
  }

  /** Returns whether a dimension of an input holds users' ids. */
  public boolean isDimensionOf(Input input) {
    return !userDimensions.get(input).isEmpty();
  }

  /** Returns the pseudonym of an erased user, and any other id as it is. */
  public String hide(String userId) {
    if (hashes.length == 0) {
      return userId;
    }
    byte[] bytes = userId.getBytes(UTF_8);
    long hash = key.hash(bytes, 0, bytes.length);
    return Arrays.binarySearch(hashes, hash) < 0
        ? userId
        : "erased-" + HexFormat.of().toHexDigits(hash);
  }

  public Dimensions hide(Input input, Dimensions dimensions) {
    Dimensions hidden = dimensions;
    for (int place : userDimensions.get(input)) {
      String value = hidden.get(place);
      if (value != null && !hide(value).equals(value)) {
        hidden = hidden.with(place, hide(value));
      }
    }
    return hidden;
  }

  @Override
  public Fact hide(Fact fact) {
    if (hashes.length == 0) {
      return fact;
    }
    String id = fact.secondaryId();
    String shown = fact instanceof Order && id != null ? hide(id) : id;
    Dimensions dimensions = hide(fact.input(), fact.dimensions());
    return Objects.equals(shown, id) && dimensions.equals(fact.dimensions())
        ? fact
        : fact.with(shown, dimensions, fact.version());
  }

  public Verdict hide(Verdict row) {
    return hashes.length == 0 ? row : row.withOrder((Order) hide(row.order()));
  }

  public MinuteMetrics hide(MinuteMetrics row) {
    return row.withGroup(hide(Input.ORDERS, row.group()));
  }

  public AttemptMetrics hide(AttemptMetrics row) {
    return row.withGroup(hide(Input.PAYMENTS, row.group()));
  }

  private MinuteMetrics.Group hide(Input input, MinuteMetrics.Group group) {
    return new MinuteMetrics.Group(
        group.minute(), group.currency(), hide(input, group.dimensions()));
  }

  public LateRecord hide(LateRecord late) {
    return hashes.length == 0
        ? late
        : new LateRecord(hide(late.fact()), late.origin(), late.watermark(), late.position());
  }

  /** Drops the bytes of a reject that holds an erased id, and the sentence that may quote them. */
  public Reject hide(Reject reject) {
    Fact fact = reject.conflict();
    if (fact != null) {
      return new Reject(
          reject.input(),
          reject.reason(),
          reject.field(),
          reject.detail(),
          null,
          null,
          reject.position(),
          hide(fact));
    }
    boolean holdsId =
        hashes.length > 0
            && Stream.of(reject.raw(), reject.context(), UTF_8.encode(reject.detail()))
                .anyMatch(bytes -> bytes != null && holdsId(bytes));
    return holdsId
        ? new Reject(
            reject.input(),
            reject.reason(),
            reject.field(),
            DROPPED,
            null,
            null,
            reject.position(),
            null)
        : reject;
  }

  /** In text an id must be a whole token. Binary formats put any byte next to it. */
  private boolean holdsId(ByteBuffer buffer) {
    byte[] bytes = ByteBuffers.toByteArray(buffer);
    boolean binary =
        IntStream.range(0, bytes.length)
            .anyMatch(
                at -> bytes[at] >= 0 && bytes[at] < ' ' && !Character.isWhitespace(bytes[at]));
    for (int start = 0; start < bytes.length; start++) {
      if (binary || isBoundary(bytes, start)) {
        for (int length : lengths) {
          if (start + length <= bytes.length
              && (binary || isBoundary(bytes, start + length))
              && Arrays.binarySearch(hashes, key.hash(bytes, start, length)) >= 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean isBoundary(byte[] bytes, int at) {
    return at == 0 || at == bytes.length || !isOfWord(bytes[at - 1]) || !isOfWord(bytes[at]);
  }

  private static boolean isOfWord(byte value) {
    return value == '_' || (value > 0 && Character.isLetterOrDigit(value));
  }
}
