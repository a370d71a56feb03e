/** What every command shares on the terminal: tables, the progress line, summaries and logs. */
package io.paylake.cli.console;
