package io.paylake.common.config;

import io.paylake.common.Fact;
import io.paylake.common.Input;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which source field holds each part of a record.
 *
 * @param named the fields that the user set; an empty name turns an optional field off
 */
public record FieldsConfig(Input input, Map<Role, String> named) implements Serializable {

  /** A part of an order or payment. */
  public enum Role {
    ORDER_ID("id", "order_id", "order", "order_id"),
    USER_ID("user", "user_id", "", ""),
    PAYMENT_ID("", "", "id", "payment_id"),
    AMOUNT("amount", "amount", "amount", "amount"),
    CURRENCY("currency", "currency", "currency", "currency"),
    TIME("time", "order_time", "time", "pay_time");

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
  }

  static List<String> keys(Input input) {
    return Role.of(input).stream().map(role -> role.key(input)).toList();
  }

  static FieldsConfig read(Section section, Input input) {
    section.allowOnly(keys(input));
    Map<Role, String> named = new EnumMap<>(Role.class);
    for (Role role : Role.of(input)) {
      String key = role.key(input);
      String field = section.optionalText(key);
      if (field != null) {
        named.put(role, role.required() ? section.text(key) : field);
      }
    }
    return new FieldsConfig(input, named);
  }

  /** Returns the source field, or null when this input does not read the role. */
  public @Nullable String field(Role role) {
    String field = named.getOrDefault(role, role.defaultField(input));
    return field.isEmpty() ? null : field;
  }

  /** Returns the whole key, such as {@code orders.fields.time}. */
  public String setting(Role role) {
    return input.label() + ".fields." + role.key(input);
  }

  void addMeaning(Map<String, String> meaning) {
    named.forEach(
        (role, field) -> {
          if (!field.equals(role.defaultField(input))) {
            meaning.put("fields." + role.key(input), field);
          }
        });
  }
}
