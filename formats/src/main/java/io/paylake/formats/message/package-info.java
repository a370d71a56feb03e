/**
 * The formats of messages. Each puts values into slots, and knows nothing of orders or payments.
 */
package io.paylake.formats.message;
