/**
 * Turns messages and files into readings. A format puts a row's values into slots, and one mapping
 * step, shared by all formats, decides what they are.
 */
package io.paylake.formats;
