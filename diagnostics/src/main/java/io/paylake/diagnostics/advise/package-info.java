/** Measures how late records come, and predicts what other watermark settings would do. */
package io.paylake.diagnostics.advise;
