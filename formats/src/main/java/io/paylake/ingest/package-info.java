/**
 * What a decoder makes of one row. Users' watermark generators are compiled against {@link
 * io.paylake.ingest.Reading}, so its name and its package must stay as they are.
 */
package io.paylake.ingest;
