/**
 * Seeded shop traffic and its right answer. Each order's fate is drawn first and its payments are
 * made to fit, so the answer is known without the code that paylake uses to find it.
 */
package io.paylake.cli.traffic;
