package io.paylake.formats.mapping;

import io.paylake.common.answer.Rules.PaidWhen;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.FieldNames;
import io.paylake.common.config.FieldsConfig;
import io.paylake.common.config.FieldsConfig.Role;
import io.paylake.common.config.MappingConfig;
import io.paylake.common.config.Suggestions;
import io.paylake.formats.row.Slots;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A source field that must exist: one that the user named, or that a record cannot do without. */
public record NamedField(String setting, String path) {
  private static final int MOST_LISTED = 60;

  /** Returns the fields that an input's rows must have, leaving out what comes with a row. */
  public static List<NamedField> of(Config config, BlockConfig block) {
    MappingConfig mapping = block.mapping();
    FieldsConfig fields = mapping.fields();
    String label = block.label();
    List<NamedField> named = new ArrayList<>();
    for (Role role : Role.of(block.input())) {

      boolean needed = role == Role.AMOUNT && config.rules().paidWhen() == PaidWhen.FULLY_PAID;
      if (role.required() || needed || (role != Role.FAILURE && fields.named().containsKey(role))) {
        fields.fields(role).forEach(path -> named.add(new NamedField(fields.setting(role), path)));
      }
    }
    mapping.where().keySet().forEach(path -> named.add(new NamedField(label + ".where", path)));
    mapping
        .dimensions()
        .forEach(each -> named.add(new NamedField(label + ".dimensions", each.field())));
    return inSource(named);
  }

  /**
   * Returns the fields that only a failed or cancelled row needs. A table must still have their
   * columns.
   */
  public static List<NamedField> ofSetbacks(BlockConfig block) {
    FieldsConfig fields = block.mapping().fields();
    String setting = block.label() + "." + MappingConfig.setbackKey(block.input());
    return inSource(
        Stream.concat(
                fields.fields(Role.FAILURE).stream()
                    .map(path -> new NamedField(fields.setting(Role.FAILURE), path)),
                block.mapping().setback().keySet().stream()
                    .map(path -> new NamedField(setting, path)))
            .toList());
  }

  private static List<NamedField> inSource(List<NamedField> named) {
    return named.stream()
        .flatMap(
            each ->
                FieldNames.fieldsOf(each.path()).stream()
                    .map(path -> new NamedField(each.setting(), path)))
        .filter(field -> !field.path().isEmpty() && !Slots.isMeta(field.path()))
        .toList();
  }

  /** Returns the fields of a block's envelope or key that its mapping names. */
  public static List<NamedField> besideTheRow(BlockConfig block) {
    return block.mapping().sourceFields().stream()
        .filter(Slots::isMeta)
        .map(path -> new NamedField(block.label(), path))
        .toList();
  }

  /** Returns the error for a source that has only these other fields. */
  public ConfigException missing(Config config, String source, Collection<String> present) {
    String listed = present.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
    return new ConfigException(
        "%s: %s %s \"%s\", but %s has: %s.%s"
            .formatted(
                config.file(),
                setting,
                setting.contains(".fields.") ? "is" : "names",
                path,
                source,
                present.size() > MOST_LISTED ? listed + " and more" : listed,
                Suggestions.didYouMean(path, present)));
  }
}
