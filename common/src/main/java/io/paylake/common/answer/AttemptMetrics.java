package io.paylake.common.answer;

import io.paylake.common.answer.MinuteMetrics.Group;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import java.math.BigDecimal;

/**
 * The attempts of one minute with one currency and dimensions: a row of {@code attempt_metrics}.
 */
public record AttemptMetrics(
    Group group, long succeeded, long failed, BigDecimal succeededAmount, BigDecimal failedAmount) {

  public AttemptMetrics withGroup(Group other) {
    return new AttemptMetrics(other, succeeded, failed, succeededAmount, failedAmount);
  }

  public void write(ByteWriter out) {
    group.write(out);
    out.writeUnsigned(succeeded);
    out.writeUnsigned(failed);
    out.writeSum(succeededAmount);
    out.writeSum(failedAmount);
  }

  public static AttemptMetrics read(ByteReader in) {
    return new AttemptMetrics(
        Group.read(in), in.readUnsigned(), in.readUnsigned(), in.readSum(), in.readSum());
  }
}
