package io.paylake.diagnostics.setup;

import java.util.List;
import java.util.stream.Stream;

/** What the value of a status, or the type of an event or a transaction, says of a payment. */
enum StatusWord {
  /** The row is a refund, or else a payment that was refunded later. */
  REFUND(
      "refund|charge_?d?_?back|revers|disput|payout|withdraw|退款|返金|erstatt|reembols|rembours|estorn"),
  FAILED(
      "fail|declin|den(y|ied)|refus|reject|error|unsuccess|^false$|失[败敗]|실패|gagal|fehlgeschlagen|abgelehnt|rechazado|recusado"),
  UNPAID(
      "(^|_)(un|not_?|non|in)(paid|pay|settled|approved|complete|captured)|pending|wait|paying|processing|progress|requires|initiat|creat|^(new|open|init)$"
          + "|cancel|void|expir|time_?d?_?out|abandon|closed|待|未|关闭|取消|batal"),
  SUCCESS(
      "(^|_)(success(ful)?|succeed(ed)?|paid|completed?|confirmed|captured?|settl(ed|ing|ement)|accredited|approved|authori[sz](ed|ation)|finished|done|ok)$"
          + "|^(true|pay|payment|sale|charge|purchase)$|成功$|完[成了]$|완료$|^已(支付|付款|结算)$|^(berhasil|sukses|lunas|bezahlt|erfolgreich|abgeschlossen|accepté|pago|pagado|aprobado|aprovado|payé|réussi)$"),
  UNKNOWN("");

  static final String YES = "(?i)1|y|yes|true";
  static final String UNDER_WAY = "pending|wait|retry|review|待";

  private static final int MOST_VALUES = 40;
  private static final String OF_OTHER_THINGS =
      "bill|address|ship|deliver|fulfil|refund|dispute|3d|secure|payout|avs|cv[cv]|risk|fraud|退款|发货|物流";

  private final String pattern;

  StatusWord(String pattern) {
    this.pattern = pattern;
  }

  static StatusWord of(String value) {
    return Stream.of(values())
        .filter(word -> Names.matches(value, word.pattern))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Returns whether a value says that an attempt has failed, and not that a retry is due or that
   * its cancellation has.
   */
  static boolean isFailure(String value) {
    return of(value) == FAILED
        && !Names.matches(
            value, UNDER_WAY + "|^false$|cancel|void|(^|_)(no|not|non|without)_(fail|err)|撤销|取消");
  }

  /** Returns the values of a column that say this. */
  List<String> in(SampledColumn column) {
    return column.values().stream().filter(value -> of(value) == this).toList();
  }

  /**
   * Returns whether a column looks like the status of a payment.
   *
   * @param withOrders whether the rows are orders too, so that a plain "status" is the order's
   */
  static boolean isStatus(SampledColumn column, boolean withOrders) {
    boolean flag =
        column.isCalled("(^|_)(success(ful)?|succeeded|paid|approved)$")
            && column.mostlyMatches("(?i)true|false|[01yn]|yes|no");
    boolean saysSo =
        isFew(column)
            && column.isCategory(10)
            && !SUCCESS.in(column).isEmpty()
            && FAILED.in(column).stream().anyMatch(value -> !value.equalsIgnoreCase("false"))
            && !isKind(column);
    return (flag
            || saysSo
            || column.isCalled(
                "status|state$|(^|_)stat$|result|outcome|statut|estado|situa|resp(onse)?_?code|状态|结果|ステータス|상태"))
        && isFew(column)
        && (!withOrders || column.isCalled(Names.PAYING + "|financial"));
  }

  /** Returns whether a column looks like the type of an event or a transaction. */
  static boolean isKind(SampledColumn column) {
    return column.isCalled("(^|_)(type|kind|event|event_(code|name)|topic|action|category)$|类型$")
        && !column.isCalled("card|method|source|account|wallet")
        && isFew(column);
  }

  private static boolean isFew(SampledColumn column) {
    return !column.isCalled(OF_OTHER_THINGS)
        && !column.isTime()
        && column.values().size() <= MOST_VALUES;
  }
}
