/**
 * The jobs that a Flink engineer would write instead of paylake, from stock parts. They use none of
 * paylake's code.
 */
package io.paylake.peers;
