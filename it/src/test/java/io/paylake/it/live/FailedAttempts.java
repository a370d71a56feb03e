package io.paylake.it.live;

import io.paylake.common.Input;
import io.paylake.it.Pipeline;

/** Has a pipeline keep failed attempts, and sends some. */
final class FailedAttempts {
  private FailedAttempts() {}

  static Pipeline keep(Pipeline pipeline) {
    return pipeline.set("payments.failed-when", "{status: failed}");
  }

  static void send(Pipeline pipeline, String orderId, long time) {
    send(pipeline, orderId, "ann", time);
  }

  static void send(Pipeline pipeline, String orderId, String user, long time) {
    String row =
        "{'order_id':'%s','user_id':'%s','payment_id':'try','amount':40,'currency':'EUR','status':'failed','pay_time':%d}";
    pipeline.sendText(Input.PAYMENTS, 0, row.formatted(orderId, user, time).replace('\'', '"'));
  }
}
