/**
 * The job jar's entry point. Deployments name {@code Main}, so it can be neither renamed nor moved.
 */
package io.paylake.cluster;
