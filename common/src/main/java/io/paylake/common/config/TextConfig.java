package io.paylake.common.config;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How text is laid out.
 *
 * @param separator between the cells of CSV; null to take the one that the first rows use
 * @param columns the names of CSV's columns; empty when a header gives them
 */
public record TextConfig(String encoding, @Nullable Character separator, List<String> columns)
    implements Serializable {

  static final List<String> KEYS = List.of("encoding", "separator", "columns");

  private static final String UTF_8 = "UTF-8";

  static TextConfig read(Section section) {
    return new TextConfig(readEncoding(section), readSeparator(section), section.texts("columns"));
  }

  private static String readEncoding(Section section) {
    try {
      return Charset.forName(section.text("encoding", UTF_8)).name();
    } catch (IllegalArgumentException e) {
      throw section.mustBe("encoding", "an encoding such as UTF-8, UTF-16, GBK or windows-1252");
    }
  }

  private static @Nullable Character readSeparator(Section section) {
    if (!section.has("separator")) {
      return null;
    }
    String text = section.text("separator");
    if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw section.mustBe("separator", "one character in quotes, such as \";\", or tab");
    }
    return text.charAt(0);
  }

  public Charset charset() {
    return Charset.forName(encoding);
  }

  void addMeaning(Map<String, String> meaning) {
    if (!encoding.equals(UTF_8)) {
      meaning.put("encoding", encoding);
    }
    if (separator != null && separator != ',') {
      meaning.put("separator", separator.toString());
    }
    if (!columns.isEmpty()) {
      meaning.put("columns", MappingConfig.quoted(columns.stream()));
    }
  }
}
