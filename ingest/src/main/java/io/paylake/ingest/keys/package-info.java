/** Tests on the sources that an order's id really identifies it. */
package io.paylake.ingest.keys;
