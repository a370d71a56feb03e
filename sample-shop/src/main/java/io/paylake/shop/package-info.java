/**
 * Seeded shop traffic and its right answer, and a local broker to send it to. Whether an order is
 * paid is drawn first and its payments are made to fit, so the answer is known without the code
 * that paylake uses to find it.
 */
package io.paylake.shop;
