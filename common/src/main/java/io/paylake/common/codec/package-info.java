/**
 * The binary form of records, between tasks and in checkpoints. Savepoints hold these bytes, so a
 * change needs a new version of each {@link io.paylake.common.codec.StateCodec} that writes them.
 */
package io.paylake.common.codec;
