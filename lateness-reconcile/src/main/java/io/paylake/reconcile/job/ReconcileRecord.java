package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.FileState;
import io.paylake.common.Order;
import io.paylake.common.Verdict;
import io.paylake.common.Version;
import io.paylake.common.answer.OrderMatcher;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.FactCodec;
import io.paylake.common.codec.VerdictCodec;
import org.jspecify.annotations.Nullable;

/**
 * A record to judge, and where it was found.
 *
 * @param before for a stored order, its stored row
 * @param correctedBy for a stored payment, the run that inserted it
 */
record ReconcileRecord(
    RecordSource source, Fact fact, @Nullable Verdict before, @Nullable String correctedBy)
    implements OrderMatcher.Item {
  static final Codec<ReconcileRecord> CODEC =
      Codec.of(ReconcileRecord::write, ReconcileRecord::read);

  private static final RecordSource[] SOURCES = RecordSource.values();

  static ReconcileRecord of(Verdict stored) {
    return new ReconcileRecord(RecordSource.STORED, stored.order(), stored, null);
  }

  static ReconcileRecord of(RecordSource source, Fact fact, @Nullable String correctedBy) {
    return new ReconcileRecord(source, fact, null, correctedBy);
  }

  /** Takes a row of format 1, which does not say where it came from, for the oldest of exports. */
  ReconcileRecord asExport() {
    if (fact.version().kind() != Version.Kind.EVENT) {
      return this;
    }
    Fact exported = fact.withVersion(Version.exportedIn(FileState.NONE));
    return new ReconcileRecord(
        source, exported, before == null ? null : before.withOrder((Order) exported), correctedBy);
  }

  @Override
  public boolean isPredecessorOnly() {
    return source != RecordSource.STORED && !source.isPending();
  }

  private void write(ByteWriter out) {
    out.writeNullable(before, VerdictCodec.INSTANCE);
    if (before == null) {
      out.writeEnum(source);
      FactCodec.INSTANCE.write(fact, out);
      out.writeOptionalText(correctedBy);
    }
  }

  private static ReconcileRecord read(ByteReader in) {
    Verdict stored = in.readNullable(VerdictCodec.INSTANCE);
    return stored != null
        ? of(stored)
        : of(in.readEnum(SOURCES), FactCodec.INSTANCE.read(in), in.readOptionalText());
  }
}
