/** What the sources hand to the jobs: every row read becomes exactly one {@code Reading}. */
package io.paylake.ingest;
