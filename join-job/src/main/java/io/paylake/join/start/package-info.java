/** Decides, before the job is built, which state it starts from, or that it must not start. */
package io.paylake.join.start;
