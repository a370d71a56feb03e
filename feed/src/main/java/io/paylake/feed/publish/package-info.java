/** The feed's messages, and their way to Kafka and to a database. */
package io.paylake.feed.publish;
