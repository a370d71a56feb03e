/** The daily report, and the figures that it shows. */
package io.paylake.analytics.reporting;
