/** What flows between the steps of the stream: finished rows, and reports to the committer. */
package io.paylake.join.flow;
