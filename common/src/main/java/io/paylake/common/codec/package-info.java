/**
 * The binary form of records, in the shuffle and in checkpoints. Savepoints hold these bytes, so a
 * change to them needs a new codec version that still reads the old.
 */
package io.paylake.common.codec;
