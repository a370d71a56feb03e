package io.paylake.formats.mapping;

/** A position in a short text, for reading it piece by piece without allocating. */
final class TextCursor {
  private static final int MOST_DIGITS = 9;

  private CharSequence text = "";
  private int position;
  private int digits;

  void start(CharSequence text) {
    this.text = text;
    position = 0;
  }

  /** Returns the next character, or zero at the end. */
  char peek() {
    return atEnd() ? 0 : text.charAt(position);
  }

  boolean atEnd() {
    return position >= text.length();
  }

  boolean atDigit() {
    return peek() >= '0' && peek() <= '9';
  }

  boolean take(char wanted) {
    boolean found = !atEnd() && text.charAt(position) == wanted;
    position += found ? 1 : 0;
    return found;
  }

  /** Takes a word that is given in lower case, in any case. */
  boolean take(String word) {
    if (position + word.length() > text.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (Character.toLowerCase(text.charAt(position + i)) != word.charAt(i)) {
        return false;
      }
    }
    position += word.length();
    return true;
  }

  void skip(String characters) {
    while (!atEnd() && !atDigit() && characters.indexOf(peek()) >= 0) {
      position++;
    }
  }

  /** Takes up to nine digits, and returns their number, or -1 if there is no digit. */
  int number() {
    int number = 0;
    for (digits = 0; digits < MOST_DIGITS && atDigit(); digits++) {
      number = 10 * number + (text.charAt(position++) - '0');
    }
    return digits == 0 ? -1 : number;
  }

  /** Returns how many digits the last number had. */
  int digits() {
    return digits;
  }

  String rest() {
    String rest = text.subSequence(position, text.length()).toString();
    position = text.length();
    return rest;
  }
}
