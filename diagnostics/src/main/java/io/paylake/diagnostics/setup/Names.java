package io.paylake.diagnostics.setup;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** What fields tend to be called, as patterns over a name's {@link #words}. */
final class Names {
  static final String PAYING =
      "pay(?!load|out|er|able)|paid|bayar|zahl|pago|paiement|付款|支付|支払|決済|결제";
  static final String PLACING = "creat|order|placed|dibuat|bestell|pedido|commande|创建|下单|注文|주문";
  static final String STARTING = "creat|initiat|request|创建";
  static final String SUCCEEDING =
      "succe|complet|finish|approv|authori[sz]|confirm|captur|callback|settle|(^|_)end$|成功|完成";
  static final String UPDATING = "updat|modif|changed|^operate|更新|修改";
  static final String LATER =
      UPDATING
          + "|fail|declin|ship|deliver|fulfil|cancel|refund|expir|due|avail|payout|export|退款|发货";
  static final String ID =
      "(^|_)(id|no|nr|num|number|sn|ref|reference|key|code)$|编号|[号號]$|번호$|nummer$";
  static final String ORDER = "order|pesanan|bestell|pedido|commande|out_trade|订单|訂單|注文|주문";
  static final String USER = "(user|customer|buyer|payer|member|client|shopper|kunde|买家|用户)";
  static final String MONEY =
      "amount|amt|total|gross|price|cents|betrag|importe|montant|valor|金额|金額|금액";
  static final String CURRENCY = "currency|ccy|währung|moneda|币种|货币";

  /** Numbers that are not what an order costs or a payment brings. */
  static final String NOT_TOTAL =
      "refund|discount|coupon|tax|ship|unit_|item|balance|quantity|qty|(^|_)(count|scale|rate|fee|net|exponent)s?($|_)|退款|运费|优惠|代金券|手续费|数量";

  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[\\s./:-]+");

  private Names() {}

  /** Returns a name in lower case with its words joined by underscores: orderId is order_id. */
  static String words(String name) {
    return BETWEEN_WORDS.matcher(name.strip()).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  static boolean matches(String name, String pattern) {
    return COMPILED.computeIfAbsent(pattern, Pattern::compile).matcher(words(name)).find();
  }

  static boolean namesSuccess(String field) {
    return matches(field, PAYING + "|" + SUCCEEDING) && !matches(field, UPDATING + "|" + STARTING);
  }
}
