package io.paylake.diagnostics.setup;

import io.paylake.common.config.FieldsConfig.Role;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A drafted {@code failed-when} or {@code cancelled-when}.
 *
 * @param fields the roles that are mapped for its sake
 * @param obstacle why it is only suggested, in a comment; null if it is set
 */
record SetbackDraft(
    RowFilter condition, Map<Role, SampledColumn> fields, @Nullable String obstacle) {
  SetbackDraft withheld(String reason) {
    return new SetbackDraft(condition, Map.of(), reason);
  }

  boolean isSet() {
    return obstacle == null;
  }
}
