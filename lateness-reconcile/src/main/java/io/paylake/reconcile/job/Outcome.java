package io.paylake.reconcile.job;

import io.paylake.common.codec.ByteReader;
import io.paylake.common.codec.ByteWriter;
import io.paylake.reconcile.job.Parcel.Kind;
import io.paylake.reconcile.plan.StoredFile;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;

/** What the job hands to the committer: files to add and to remove, and each hour's figures. */
public final class Outcome {
  private enum Message {
    ADDED,
    REMOVED,
    FIGURES
  }

  private final Map<TableName, List<byte[]>> added = new EnumMap<>(TableName.class);
  private final Map<TableName, List<String>> removed = new EnumMap<>(TableName.class);
  private final Map<Long, HourFigures> figures = new HashMap<>();

  public List<DataFile> added(TypedTable<?> table) {
    return added.getOrDefault(table.name(), List.of()).stream()
        .flatMap(bytes -> table.fromBytes(bytes).stream())
        .toList();
  }

  /** Returns the locations of the files to remove. */
  public List<String> removed(TableName table) {
    return removed.getOrDefault(table, List.of());
  }

  /** Returns the figures of the judged hours that hold any record. */
  public Map<Long, HourFigures> figures() {
    return figures;
  }

  static void sendAdded(TypedTable<?> table, List<DataFile> files, Mail mail) {
    for (DataFile file : files) {
      ByteWriter out = begin(Message.ADDED, mail);
      out.writeEnum(table.name());
      out.writeBytes(table.toBytes(List.of(file)));
    }
  }

  static void sendRemoved(TableName table, StoredFile file, Mail mail) {
    ByteWriter out = begin(Message.REMOVED, mail);
    out.writeEnum(table);
    out.writeText(file.location());
  }

  static void sendFigures(long hour, HourFigures figures, Mail mail) {
    ByteWriter out = begin(Message.FIGURES, mail);
    out.writeSigned(hour);
    figures.write(out);
  }

  void add(Parcel parcel) {
    for (ByteReader in = parcel.reader(); in.hasMore(); ) {
      switch (in.readEnum(Message.values())) {
        case ADDED -> listFor(in, added).add(in.readBytes());
        case REMOVED -> listFor(in, removed).add(in.readText());
        case FIGURES -> figures.put(in.readSigned(), HourFigures.read(in));
      }
    }
  }

  private static <V> List<V> listFor(ByteReader in, Map<TableName, List<V>> lists) {
    return lists.computeIfAbsent(in.readEnum(TableName.values()), unused -> new ArrayList<>());
  }

  private static ByteWriter begin(Message message, Mail mail) {
    ByteWriter out = mail.to(Kind.RESULTS, 0);
    out.writeEnum(message);
    return out;
  }
}
