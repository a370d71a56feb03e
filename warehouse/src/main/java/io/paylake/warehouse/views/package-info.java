/** The views over the tables, for several SQL engines, and the point at which to read them. */
package io.paylake.warehouse.views;
