/** Writes rows to files, and commits them under one committer when their checkpoint completes. */
package io.paylake.join.commit;
