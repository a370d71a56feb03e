package io.paylake.common;

import java.io.Serializable;

/** Puts pseudonyms in the place of some users' ids. */
public interface Pseudonyms extends Serializable {
  Pseudonyms NONE = fact -> fact;

  /** Returns the very same record if it names no such user. */
  Fact hide(Fact fact);
}
