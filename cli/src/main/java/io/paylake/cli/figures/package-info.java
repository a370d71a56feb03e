/** The figures that the dashboard and the daily report show, each read at one consistent point. */
package io.paylake.cli.figures;
