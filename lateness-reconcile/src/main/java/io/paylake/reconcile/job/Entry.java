package io.paylake.reconcile.job;

import io.paylake.common.Fact;
import io.paylake.common.Verdict;
import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.common.codec.Codec;
import io.paylake.common.codec.FactCodec;
import io.paylake.common.codec.VerdictCodec;
import org.jspecify.annotations.Nullable;

/** One record that is being judged. */
final class Entry {
  /** Packs an entry that has not been judged yet. */
  static final Codec<Entry> CODEC = new Format();

  /** What a record turned out to be. */
  enum Fate {
    ORIGINAL,
    DUPLICATE,
    CONFLICT
  }

  final Source source;
  final Fact fact;

  /** For a stored order, its stored row. */
  final @Nullable Verdict before;

  /** For a stored payment, the run that inserted it. */
  final @Nullable String correctedBy;

  Fate fate = Fate.ORIGINAL;

  /** For an order that stands, its verdict. */
  @Nullable Verdict after;

  /** Another entry with this order id. */
  @Nullable Entry next;

  Entry(Verdict stored) {
    this.source = Source.STORED;
    this.fact = stored.order();
    this.before = stored;
    this.correctedBy = null;
  }

  Entry(Source source, Fact fact, @Nullable String correctedBy) {
    this.source = source;
    this.fact = fact;
    this.before = null;
    this.correctedBy = correctedBy;
  }

  /** Returns whether the record is, or is about to be, part of the answer or of its repeats. */
  boolean isCandidate() {
    return source == Source.STORED || source.isPending();
  }

  /** Returns whether this is a standing order whose row is new or differs from the stored one. */
  @SuppressWarnings("ReferenceEquality") // An unchanged verdict is the stored object itself.
  boolean isRejudged() {
    return after != null && after != before;
  }

  private static final class Format implements Codec<Entry> {
    private static final Source[] SOURCES = Source.values();

    @Override
    public void write(Entry entry, ByteWriter out) {
      out.writeNullable(entry.before, VerdictCodec.INSTANCE);
      if (entry.before == null) {
        out.writeEnum(entry.source);
        FactCodec.INSTANCE.write(entry.fact, out);
        out.writeOptionalText(entry.correctedBy);
      }
    }

    @Override
    public Entry read(ByteReader in) {
      Verdict stored = in.readNullable(VerdictCodec.INSTANCE);
      return stored != null
          ? new Entry(stored)
          : new Entry(in.readEnum(SOURCES), FactCodec.INSTANCE.read(in), in.readOptionalText());
    }
  }
}
