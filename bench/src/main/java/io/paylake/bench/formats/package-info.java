/** What decoding a record costs in each format, against plain JSON in the same run. */
package io.paylake.bench.formats;
