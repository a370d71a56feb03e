package io.paylake.bench.join;

import io.paylake.common.config.Config;

/** A contestant. */
enum Job {
  PAYLAKE("", ""),
  INTERVAL_HEAP("interval", "hashmap"),
  INTERVAL_ROCKSDB("interval", "rocksdb"),
  TIMER_HEAP("timer", "hashmap"),
  TIMER_ROCKSDB("timer", "rocksdb"),
  SQL_HEAP("sql", "hashmap"),
  SQL_ROCKSDB("sql", "rocksdb"),
  /** Parses, shuffles and writes, but does not join. */
  FLOOR("none", "hashmap");

  final String join;
  final String backend;

  Job(String join, String backend) {
    this.join = join;
    this.backend = backend;
  }

  @Override
  public String toString() {
    return Config.spelling(this);
  }
}
