/**
 * The live feed, for both jobs. In the stream, {@link io.paylake.feed.FeedSteps} adds an observer
 * to each subtask of the join, and one operator that publishes what they see. After a batch run,
 * {@link io.paylake.feed.FeedCorrections} publishes the hours that it changed.
 */
package io.paylake.feed;
