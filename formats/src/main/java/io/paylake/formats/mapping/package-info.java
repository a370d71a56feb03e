/** The one step, for all formats, that turns a row's values into an order or a payment. */
package io.paylake.formats.mapping;
