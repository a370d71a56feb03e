/**
 * The live feed. An observer in each subtask of the join judges recent records as they arrive, and
 * sends the changes to one publishing operator. Final figures come from the rows of the tables.
 */
package io.paylake.join.live;
