package io.paylake.feed.alert;

import io.paylake.common.Dimensions;
import io.paylake.common.Input;
import io.paylake.warehouse.erasure.ErasedUsers;
import java.util.List;

/** Hides the users who were erased after a baseline or an incident was stored under their id. */
record ErasedSegments(ErasedUsers erased, List<String> dimensions) {
  Segment hide(Segment segment) {
    String value = segment.value();
    if (value == null) {
      return segment;
    }
    int place = dimensions.indexOf(segment.dimension());
    if (place < 0) {
      // The dimension has been removed, and may have been the user's.
      return new Segment(segment.dimension(), erased.hide(value));
    }
    String[] values = new String[place + 1];
    values[place] = value;
    return new Segment(
        segment.dimension(), erased.hide(Input.PAYMENTS, Dimensions.of(values)).get(place));
  }

  Incident hide(Incident incident) {
    Incident.Fall fall = incident.fall();
    return fall == null
        ? incident
        : incident.withFall(
            new Incident.Fall(
                hide(fall.segment()), fall.trials(), fall.usualRate(), fall.failureCode()));
  }
}
