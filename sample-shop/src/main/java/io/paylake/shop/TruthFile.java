package io.paylake.shop;

import io.paylake.common.PaylakeException;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The right row of {@code orders} for each generated order, and its failed attempts, as CSV. */
public final class TruthFile {
  private static final String HEADER =
      "order_id,order_time,paid_in_time,payment_id,pay_time,paid_amount,outcome,failed_attempts\n";

  private TruthFile() {}

  public static void write(Traffic traffic, Path file) {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(HEADER);
      for (long index = 0; index < traffic.orders(); index++) {
        Sale sale = traffic.sale(index);
        Verdict verdict = sale.verdict();
        out.write(
            String.join(
                ",",
                verdict.order().orderId(),
                Times.format(verdict.order().time()),
                Boolean.toString(verdict.paidInTime()),
                Objects.requireNonNullElse(verdict.paymentId(), ""),
                verdict.paidInTime() ? Times.format(verdict.payTime()) : "",
                verdict.paidAmount().toPlainString(),
                sale.outcome().label(),
                Long.toString(Truth.of(sale).failedAttempts())));
        out.write('\n');
      }
    } catch (IOException e) {
      throw new PaylakeException(file + " cannot be written: " + e, e);
    }
  }
}
