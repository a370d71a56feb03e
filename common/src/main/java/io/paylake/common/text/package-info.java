/** Text for a terminal, which every command shares: tables, durations and the progress line. */
package io.paylake.common.text;
