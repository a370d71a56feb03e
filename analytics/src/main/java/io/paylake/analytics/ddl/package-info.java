/** The scripts that make the warehouse, its views and its inputs known to other SQL engines. */
package io.paylake.analytics.ddl;
