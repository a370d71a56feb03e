/**
 * Every use of Flink's internal classes. It is compiled once, and must link against each {@link
 * io.paylake.flink.FlinkLine}. The rest of paylake uses only Flink's public API.
 */
package io.paylake.flink;
