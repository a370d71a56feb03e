/** Keeps the tables small and quick: retention, compaction, snapshot expiry and orphan removal. */
package io.paylake.warehouse.upkeep;
