/** The list of erased users, and how it keeps their ids out of the rows that are written. */
package io.paylake.warehouse.erasure;
