/** Shows any warehouse to other engines as a read-only Iceberg REST catalog. */
package io.paylake.analytics.catalog;
