package io.paylake.ingest.source;

import static io.paylake.common.Facts.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.paylake.common.Times;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileCadenceTest {
  private final FileCadence cadence = new FileCadence(30_000);

  private long dueAfter(String... times) {
    Stream.of(times).forEach(time -> cadence.add(at(time)));
    return cadence.nextDueBy();
  }

  @Test
  void hourlyDeliveriesAreOverdueAfterAnHourAndAHalfWhateverTheNightsAndTheFilesInEach() {
    assertThat(dueAfter("01:00", "09:00", "09:00:02", "09:00:04", "10:00:04", "11:00:04"))
        .isEqualTo(at("12:30:04"));
  }

  @Test
  void twoFilesShowNoUsualGap() {
    assertThat(dueAfter("01:00", "09:00")).isEqualTo(Times.NONE);
  }

  @Test
  void filesThatComeAllDayAreNotAwaitedThroughTheNight() {
    for (long day = 0; day < 3; day++) {
      for (long time = at("09:00"); time < at("10:00"); time += 20_000) {
        cadence.add(time + day * Times.DAY);
      }
    }

    assertThat(cadence.nextDueBy()).isEqualTo(Times.NONE);
  }
}
