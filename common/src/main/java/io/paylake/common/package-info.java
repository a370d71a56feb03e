/**
 * The records that every module passes around. Times are epoch milliseconds, and single amounts are
 * ten-thousandths in a long (see {@link io.paylake.common.Money}).
 */
package io.paylake.common;
