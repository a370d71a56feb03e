package io.paylake.diagnostics.setup;

import io.paylake.common.Input;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.SourceRows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a payment's status, and those of its values that mean success. */
final class PaymentStatuses {
  private static final int MOST_VALUES = 20;
  private static final String NAME = "status|state$|(^|_)stat$|result|outcome|statut|estado|状态|结果";
  private static final String OF_OTHER_THINGS =
      "bill|address|ship|deliver|fulfil|refund|dispute|退款|发货|物流";

  /** It matches whole values, so that "unsuccessful" and "not approved" are not taken. */
  private static final Pattern SUCCESS =
      Pattern.compile(
          "(?iu)((trade|pay|payment|order|charge|transaction)[._ -]?)?"
              + "(success(ful)?|succeed(ed)?|paid|completed?|captured?|settled|settlement|approved"
              + "|finished|done|ok)"
              + "|(支付|付款|交易|扣款)?(成功|完成)|已(支付|付款|完成|结算)"
              + "|berhasil|sukses|lunas|bezahlt|erfolgreich|pagado|aprobado|aprovado|payé|réussi");

  private PaymentStatuses() {}

  /**
   * Returns whether a column looks like the status of a payment.
   *
   * @param shared whether the rows are orders too, so that a plain "status" is the order's
   */
  static boolean isStatus(SampledColumn column, boolean shared) {
    return column.isCalled(NAME)
        && !column.isCalled(OF_OTHER_THINGS)
        && (!shared || column.isCalled(FieldGuess.PAYING + "|financial"))
        && !column.isTime()
        && column.values().size() <= MOST_VALUES;
  }

  /** Returns whether only the rows with a successful status are records of an input. */
  static boolean matterFor(Input input) {
    return switch (input) {
      case ORDERS -> false;
      case PAYMENTS -> true;
    };
  }

  static List<String> successes(SampledColumn column) {
    return column.values().stream().filter(SUCCESS.asMatchPredicate()).toList();
  }

  /**
   * Returns the values that a payment takes only after it has succeeded, as a snapshot shows them.
   */
  static List<String> afterSuccess(SampledColumn column) {
    return column.values().stream()
        .filter(value -> value.matches("(?iu)((partial(ly)?|part)[._ -]?)?refunded|已退款"))
        .toList();
  }

  /** Returns a warning if payments of several statuses would all count, for want of a where. */
  static Optional<String> warning(Config config, BlockConfig block, DecodedSample payments) {
    MappingConfig mapping = block.mapping();
    if (!matterFor(block.input())
        || !mapping.where().keySet().stream().allMatch(SourceRows.TABLE::contains)) {
      return Optional.empty();
    }
    SourceRows source = payments.sourceRows();
    String time = mapping.fields().field(Role.TIME);
    // A row with no time is no payment, whatever its status.
    List<Map<String, String>> own =
        source.rows().stream()
            .filter(
                row ->
                    mapping.where().entrySet().stream()
                        .allMatch(
                            table ->
                                table.getValue().contains(row.getOrDefault(table.getKey(), ""))))
            .toList();
    List<Map<String, String>> timed = own.stream().filter(row -> row.containsKey(time)).toList();
    return SampledColumn.of(source.fields(), timed.isEmpty() ? own : timed).stream()
        .filter(column -> isStatus(column, mapping.where().isEmpty() && config.sharesSource(block)))
        .filter(column -> column.values().size() > Math.max(1, successes(column).size()))
        .findFirst()
        .map(status -> describe(block, status));
  }

  private static String describe(BlockConfig block, SampledColumn status) {
    List<String> successes = successes(status);
    String example =
        successes.isEmpty() ? "" : ", as in " + new FieldGuess.Filter(status, successes).yaml();
    return "%s: %s is one of %s, and all of them count as paid. Keep those that succeeded with %1$s.where%s."
        .formatted(block.label(), status.name(), InitOptions.list(status.values()), example);
  }
}
