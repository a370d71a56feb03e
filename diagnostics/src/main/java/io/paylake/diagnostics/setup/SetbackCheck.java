package io.paylake.diagnostics.setup;

import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.FieldNames;
import io.paylake.formats.mapping.NamedField;
import java.util.List;
import java.util.Set;

/**
 * Holds a block's {@code failed-when} or {@code cancelled-when}, and its failure code, against the
 * sample.
 */
record SetbackCheck(
    Config config, BlockConfig block, DecodedSample sample, CheckFindings findings) {
  void run() {
    checkFields();
    if (!sample.failures().isEmpty()) {
      checkValues();
      checkKinds();
    }
  }

  /** It only warns, since a sound source may have the field in rare rows alone. */
  private void checkFields() {
    List<NamedField> named = NamedField.ofSetbacks(block);
    if (named.isEmpty() || sample.rows() == 0) {
      return;
    }
    Set<String> present = sample.fieldsUntil(named.stream().map(NamedField::path).toList(), block);
    named.stream()
        .filter(field -> !present.contains(field.path()))
        .distinct()
        .forEach(
            field ->
                findings.warn(
                    String.valueOf(
                        field
                            .missing(config, "the sample of " + sample.source(), present)
                            .getMessage())));
  }

  private void checkValues() {
    block
        .mapping()
        .setback()
        .forEach(
            (field, values) -> {
              List<String> wrong =
                  values.stream()
                      .filter(
                          value ->
                              StatusWord.of(value) == StatusWord.SUCCESS
                                  || Names.matches(value, StatusWord.UNDER_WAY))
                      .toList();
              if (!FieldNames.isExpression(field)
                  && Names.matches(field, "status|state$|状态")
                  && block.mapping().setback().size() == 1
                  && !wrong.isEmpty()) {
                findings.warn(
                    "%s.failed-when takes the rows whose %s is %s for failed attempts, and it is tested before where. List only the statuses of a failure."
                        .formatted(block.label(), field, InitOptions.list(wrong)));
              }
            });
  }

  private void checkKinds() {
    for (SampledColumn column : SampledTable.of(sample.failedRows(block)).columns()) {
      List<String> refunds = StatusWord.isKind(column) ? StatusWord.REFUND.in(column) : List.of();
      if (!refunds.isEmpty()) {
        findings.fail(
            "%s: the rows whose %s is %s count as failed attempts. %1$s.where does not apply to those, so leave them out in %1$s.failed-when too."
                .formatted(block.label(), column.name(), InitOptions.list(refunds)));
      }
    }
  }
}
