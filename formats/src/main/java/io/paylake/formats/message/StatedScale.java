package io.paylake.formats.message;

import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.formats.row.Slots;
import io.paylake.formats.row.Value;
import java.util.List;

/**
 * Decodes an amount that comes as base64 with no schema, by the scale that the configuration
 * states.
 */
record StatedScale(List<Value> amounts, int scale) {
  static StatedScale of(MappingConfig mapping, Slots slots) {
    Integer scale = mapping.amount().decimalScale();
    String field = mapping.fields().field(Role.AMOUNT);
    return scale == null || field == null
        ? new StatedScale(List.of(), 0)
        : new StatedScale(FieldNames.fieldsOf(field).stream().map(slots::want).toList(), scale);
  }

  void apply() {
    for (int index = 0; index < amounts.size(); index++) {
      amounts.get(index).decodeBase64(scale);
    }
  }
}
