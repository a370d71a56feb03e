/** Expressions over a row's fields, in the Common Expression Language (CEL). */
package io.paylake.common.expression;
