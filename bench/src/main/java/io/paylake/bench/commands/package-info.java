/** Times whole commands, through the launcher that users call. */
package io.paylake.bench.commands;
