/**
 * What a source sends downstream. Orders and payments cross the network packed, many to a batch,
 * and each batch holds one shard of the order ids.
 */
package io.paylake.ingest.element;
