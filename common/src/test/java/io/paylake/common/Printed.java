package io.paylake.common;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Consumer;

/** What some code prints. */
public final class Printed {
  private Printed() {}

  public static String by(Consumer<PrintWriter> printer) {
    var text = new StringWriter();
    printer.accept(new PrintWriter(text));
    return text.toString();
  }
}
