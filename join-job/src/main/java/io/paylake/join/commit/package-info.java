/**
 * From finished rows to commits. {@code DataFileWriter} writes rows to files, each subtask reports
 * to the one {@code Committer} before a checkpoint, and that commits when the checkpoint completes.
 */
package io.paylake.join.commit;
