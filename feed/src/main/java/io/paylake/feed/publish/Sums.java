package io.paylake.feed.publish;

import io.paylake.common.Money;
import io.paylake.common.Payment;
import io.paylake.common.Verdict;
import io.paylake.common.answer.AttemptMetrics;
import io.paylake.common.answer.MinuteMetrics.Group;
import java.math.BigDecimal;

/**
 * Figures of orders or of attempts, of which the paid ones are those that succeeded. Unlike a
 * tally, they can be taken away again.
 */
public record Sums(long count, long paid, BigDecimal amount, BigDecimal paidAmount) {
  public static final Sums ZERO = new Sums(0, 0, Money.ZERO, Money.ZERO);

  public static Sums of(Verdict verdict) {
    BigDecimal amount = Money.add(Money.ZERO, verdict.order().amount());
    return new Sums(1, verdict.paidInTime() ? 1 : 0, amount, verdict.paidAmount());
  }

  public static Sums of(Payment attempt) {
    BigDecimal amount = Money.add(Money.ZERO, attempt.amount());
    return attempt.failed() ? new Sums(1, 0, amount, Money.ZERO) : new Sums(1, 1, amount, amount);
  }

  public AttemptMetrics asAttempts(Group group) {
    return new AttemptMetrics(group, paid, count - paid, paidAmount, amount.subtract(paidAmount));
  }

  public Sums plus(Sums other) {
    return new Sums(
        count + other.count,
        paid + other.paid,
        amount.add(other.amount),
        paidAmount.add(other.paidAmount));
  }

  public Sums negated() {
    return new Sums(-count, -paid, amount.negate(), paidAmount.negate());
  }
}
