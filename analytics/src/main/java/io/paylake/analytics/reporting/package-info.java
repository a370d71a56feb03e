/**
 * The dashboard, the daily report, and the figures that both show. The dashboard's page is among
 * the resources of this package.
 */
package io.paylake.analytics.reporting;
