package io.paylake.common.config;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which source fields hold each part of a record.
 *
 * @param block the name of the block, for messages
 * @param named the fields that the user set; none turns an optional part off
 */
public record FieldsConfig(Input input, String block, Map<Role, List<String>> named)
    implements Serializable {

  /** A part of an order or payment. */
  public enum Role {
    ORDER_ID("id", "order_id", "order", "order_id"),
    USER_ID("user", "user_id", "", ""),
    PAYMENT_ID("", "", "id", "payment_id"),
    AMOUNT("amount", "amount", "amount", "amount"),
    CURRENCY("currency", "currency", "currency", "currency"),
    TIME("time", "order_time", "time", "pay_time"),
    CHANGED("changed", "", "changed", ""),
    CREATED("", "", "created", ""),
    FAILURE("", "", "failure", "");

    private final String orderKey;
    private final String orderField;
    private final String paymentKey;
    private final String paymentField;

    Role(String orderKey, String orderField, String paymentKey, String paymentField) {
      this.orderKey = orderKey;
      this.orderField = orderField;
      this.paymentKey = paymentKey;
      this.paymentField = paymentField;
    }

    public static List<Role> of(Input input) {
      return Arrays.stream(values()).filter(role -> !role.key(input).isEmpty()).toList();
    }

    /** Returns the role of {@link Fact#secondaryId}. */
    public static Role secondaryId(Input input) {
      return switch (input) {
        case ORDERS -> USER_ID;
        case PAYMENTS -> PAYMENT_ID;
      };
    }

    /** Returns the key under {@code fields}. */
    public String key(Input input) {
      return switch (input) {
        case ORDERS -> orderKey;
        case PAYMENTS -> paymentKey;
      };
    }

    public String defaultField(Input input) {
      return switch (input) {
        case ORDERS -> orderField;
        case PAYMENTS -> paymentField;
      };
    }

    public boolean required() {
      return this == ORDER_ID || this == TIME;
    }

    /** Returns whether a field is read for it unless the user names none. */
    public boolean hasDefault() {
      return this != CHANGED && this != CREATED && this != FAILURE;
    }

    boolean isId() {
      return this == ORDER_ID || this == USER_ID || this == PAYMENT_ID;
    }
  }

  static List<String> keys(Input input) {
    return Role.of(input).stream().map(role -> role.key(input)).toList();
  }

  static FieldsConfig read(Section block, Input input) {
    Section section = block.section("fields").allowOnly(keys(input));
    Map<Role, List<String>> named = new EnumMap<>(Role.class);
    for (Role role : Role.of(input)) {
      if (section.has(role.key(input))) {
        named.put(role, read(section, role.key(input), role));
      }
    }
    return new FieldsConfig(input, block.name(), named);
  }

  private static List<String> read(Section section, String key, Role role) {
    if (role.isId() && section.isList(key)) {
      Section items = section.items(key);
      List<String> parts = items.keys().stream().map(item -> FieldNames.read(items, item)).toList();
      if (parts.isEmpty() || parts.contains("") || Set.copyOf(parts).size() < parts.size()) {
        throw section.mustBe(key, "a field, or a list of different fields");
      }
      return parts;
    }
    String name = FieldNames.read(section, key);
    if (name.isEmpty() && role.required()) {
      throw section.error(key, "has no value.");
    }
    return name.isEmpty() ? List.of() : List.of(name);
  }

  /** Returns the source fields: several for a composite id, and none if the role is not read. */
  public List<String> fields(Role role) {
    String usual = role.defaultField(input);
    return named.getOrDefault(role, usual.isEmpty() ? List.of() : List.of(usual));
  }

  /** Returns the source field of a role that is no id, or null if the role is not read. */
  public @Nullable String field(Role role) {
    return fields(role).isEmpty() ? null : fields(role).get(0);
  }

  /** Returns whether the time is a last-modified column, beside one of the row's creation. */
  public boolean timeIsLastModified() {
    return field(Role.CREATED) != null
        && (field(Role.CHANGED) == null || fields(Role.CHANGED).equals(fields(Role.TIME)));
  }

  /** Returns the whole key, such as {@code orders.fields.time}. */
  public String setting(Role role) {
    return block + ".fields." + role.key(input);
  }

  void addMeaning(Map<String, String> meaning) {
    named.forEach(
        (role, fields) -> {
          String spelt =
              fields.size() > 1 ? MappingConfig.quoted(fields.stream()) : String.join("", fields);
          if (!spelt.equals(role.defaultField(input))) {
            meaning.put("fields." + role.key(input), spelt);
          }
        });
  }
}
