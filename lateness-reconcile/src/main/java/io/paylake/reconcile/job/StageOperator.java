package io.paylake.reconcile.job;

import io.paylake.reconcile.plan.Plan;
import java.io.Serializable;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs one task of a stage once all its mail has come. */
final class StageOperator extends AbstractStreamOperator<Parcel>
    implements OneInputStreamOperator<Parcel, Parcel>, BoundedOneInput {

  /** One step of the job. */
  interface Stage extends Serializable {
    void run(Plan plan, int task, Mail mail);
  }

  private final Plan plan;
  private final Stage stage;
  private transient Mail mail;

  StageOperator(Plan plan, Stage stage) {
    this.plan = plan;
    this.stage = stage;
  }

  @Override
  public void open() {
    mail = new Mail(parcel -> output.collect(new StreamRecord<>(parcel)));
  }

  @Override
  public void processElement(StreamRecord<Parcel> element) {
    mail.receive(element.getValue());
  }

  @Override
  public void endInput() {
    stage.run(plan, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), mail);
    mail.flush();
  }
}
