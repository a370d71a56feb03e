package io.paylake.shop;

import org.jspecify.annotations.Nullable;

/**
 * One try at paying for an order.
 *
 * @param id tells the order's payment ids apart: 0 and 1 are those of its payments
 * @param failure why it failed, or null if it succeeded
 */
record Attempt(int id, long time, long cents, @Nullable String provider, @Nullable String failure) {
  boolean failed() {
    return failure != null;
  }
}
