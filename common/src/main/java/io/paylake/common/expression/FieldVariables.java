package io.paylake.common.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that an expression names, as {@code a.b} or {@code row['a b']}, and puts a
 * variable in place of each. So a field may have any name, even one that CEL uses, such as {@code
 * type}.
 */
final class FieldVariables {
  static final String ROW = "row";

  /** The names before the dot in functions such as {@code regex.replace}. */
  private static final Set<String> QUALIFIED_FUNCTIONS =
      Set.of(
          "regex.replace",
          "regex.extract",
          "regex.extractAll",
          "strings.quote",
          "optional.of",
          "optional.none",
          "optional.ofNonZeroValue");

  private final List<String> fields = new ArrayList<>();
  private final CelAbstractSyntaxTree rewritten;

  FieldVariables(CelAbstractSyntaxTree parsed) {
    CelMutableAst tree = CelMutableAst.fromCelAst(parsed);
    replaceIn(CelNavigableMutableAst.fromAst(tree).getRoot(), Set.of());
    rewritten =
        CelAbstractSyntaxTree.newParsedAst(tree.toParsedAst().getExpr(), parsed.getSource());
  }

  /** Returns the fields, in the order of their variables. */
  List<String> fields() {
    return List.copyOf(fields);
  }

  CelAbstractSyntaxTree rewritten() {
    return rewritten;
  }

  static String variable(int index) {
    return "_" + (char) ('A' + index);
  }

  static int indexOf(String variable) {
    return variable.length() == 2 && variable.charAt(0) == '_' ? variable.charAt(1) - 'A' : -1;
  }

  private void replaceIn(CelNavigableMutableExpr node, Set<String> bound) {
    CelMutableExpr expr = node.expr();
    String path = pathOf(expr, bound);
    if (path != null) {
      if (!fields.contains(path)) {
        fields.add(path);
      }
      expr.setIdent(CelMutableIdent.create(variable(fields.indexOf(path))));
      return;
    }
    Set<String> inner = new HashSet<>(bound);
    if (expr.getKind() == Kind.COMPREHENSION) {
      inner.add(expr.comprehension().iterVar());
      inner.add(expr.comprehension().accuVar());
    }
    for (CelNavigableMutableExpr child : node.children().toList()) {
      if (!isNamespace(child.expr(), expr)) {
        replaceIn(child, inner);
      }
    }
  }

  private static boolean isNamespace(CelMutableExpr child, CelMutableExpr parent) {
    return parent.getKind() == Kind.CALL
        && child.getKind() == Kind.IDENT
        && parent.call().target().filter(target -> target.id() == child.id()).isPresent()
        && QUALIFIED_FUNCTIONS.contains(child.ident().name() + "." + parent.call().function());
  }

  /** Returns the field that a part of the expression names, or null if it is anything else. */
  private static @Nullable String pathOf(CelMutableExpr expr, Set<String> bound) {
    if (expr.getKind() == Kind.IDENT) {
      return bound.contains(expr.ident().name()) ? null : expr.ident().name();
    }
    if (expr.getKind() == Kind.SELECT && !expr.select().testOnly()) {
      String parent = pathOf(expr.select().operand(), bound);
      return parent == null ? null : parent + "." + expr.select().field();
    }
    if (expr.getKind() != Kind.CALL || !expr.call().function().equals("_[_]")) {
      return null;
    }
    String parent = pathOf(expr.call().args().get(0), bound);
    CelMutableExpr key = expr.call().args().get(1);
    if (parent == null
        || key.getKind() != Kind.CONSTANT
        || key.constant().getKind() != CelConstant.Kind.STRING_VALUE) {
      return null;
    }
    return (parent.equals(ROW) ? "" : parent + ".") + key.constant().stringValue();
  }
}
