package io.paylake.ingest.time;

/** How far a run reads, and what the end of an input means for event time. */
public enum RunMode {
  /** Reads without end. An input that is confirmed quiet stops holding the watermark. */
  LIVE,
  /** Reads what is there at the start. An input that has ended still holds the watermark. */
  ONCE,
  /** Reads what is there at the start, and then seals the newest event's hour. */
  DRAIN
}
