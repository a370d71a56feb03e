/** The feed's messages, and their way to Kafka and to a database. Nothing here knows Flink. */
package io.paylake.join.live.publish;
