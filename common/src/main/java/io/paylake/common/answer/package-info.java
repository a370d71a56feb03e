/**
 * The definition of the answer: which records are repeats, which payments count, and the minute
 * metrics. The stream and reconcile both call this code, which is why they converge.
 */
package io.paylake.common.answer;
