/**
 * The dashboard's server. Each card is one SQL statement, which the page, the CSV and the shown SQL
 * all come from. The page itself is among the resources of this package.
 */
package io.paylake.analytics.dashboard;
