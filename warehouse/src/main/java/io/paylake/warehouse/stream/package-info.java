/**
 * How the stream commits a checkpoint to several tables exactly once, and how a start is checked
 * against what the tables already hold. The marks are table properties, which no expiry removes.
 */
package io.paylake.warehouse.stream;
