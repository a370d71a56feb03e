package io.paylake.reconcile.repair;

import static java.util.Objects.requireNonNull;

import io.paylake.common.Input;
import io.paylake.common.PaylakeException;
import io.paylake.common.Payment;
import io.paylake.common.Times;
import io.paylake.common.Verdict;
import io.paylake.common.answer.MinuteMetrics;
import io.paylake.common.config.BlockConfig;
import io.paylake.common.config.Config;
import io.paylake.common.config.ConfigException;
import io.paylake.common.config.FieldsConfig;
import io.paylake.reconcile.BatchRun;
import io.paylake.reconcile.Reconciler;
import io.paylake.reconcile.StreamGate;
import io.paylake.reconcile.job.BatchOptions;
import io.paylake.reconcile.job.Repair;
import io.paylake.reconcile.job.RunCommitter;
import io.paylake.reconcile.job.StagedChanges;
import io.paylake.reconcile.job.Workers;
import io.paylake.warehouse.TableName;
import io.paylake.warehouse.TypedTable;
import io.paylake.warehouse.Warehouse;
import io.paylake.warehouse.batch.Rollback;
import io.paylake.warehouse.erasure.ErasedUsers;
import io.paylake.warehouse.stream.OpenFiguresFiles;
import io.paylake.warehouse.table.Correction;
import io.paylake.warehouse.table.LateRow;
import io.paylake.warehouse.table.PaymentRow;
import io.paylake.warehouse.table.RejectRow;
import io.paylake.warehouse.table.Selection;
import io.paylake.warehouse.upkeep.Purge;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * Puts a pseudonym in the place of some users' ids in every table, and then deletes all earlier
 * states of those tables.
 */
public final class Erasure {
  private final BatchRun run;
  private final Warehouse warehouse;
  private final ErasedUsers users;
  private final StagedChanges staged;
  private final Map<TableName, LongAdder> changed = new ConcurrentSkipListMap<>();
  private final Set<Long> hours = new ConcurrentSkipListSet<>();

  /**
   * What an erasure did: the rows that it changed in each table, and the snapshots that it expired.
   */
  public record Result(String runId, Map<TableName, Long> rows, long snapshots) {}

  private Erasure(BatchRun run, ErasedUsers users, StagedChanges staged) {
    this.run = run;
    this.warehouse = run.warehouse();
    this.users = users;
    this.staged = staged;
  }

  public static Result run(
      BatchOptions options, Reconciler.Listener listener, StreamGate gate, List<String> ids) {
    requireErasable(options.config(), ids);
    var result = new AtomicReference<Result>();
    BatchRun.execute(
        options,
        listener,
        Warehouse::openAsStored,
        false,
        run -> {
          Rollback.COMMIT_ORDER.forEach(name -> requirePurgeable(run.warehouse().table(name)));
          if (!run.lostFiles().all().isEmpty()) {
            throw new PaylakeException(
                "Nothing was erased, because a lost file may come back with the id. "
                    + String.join(" ", run.lostFiles().describe()));
          }
          run.holdStream(gate, "the files that it is writing may hold the id");
          try (var repair = new Repair(Correction.Repaired.ERASE)) {
            result.set(
                new Erasure(run, ErasedUsers.adding(ids, run.warehouse()), repair.staged())
                    .erase(repair));
          }
          return Optional.empty();
        });
    return requireNonNull(result.get());
  }

  private static void requireErasable(Config config, List<String> ids) {
    if (ids.stream().anyMatch(String::isBlank)) {
      throw new ConfigException("--user is empty. Give the id as orders.user_id has it.");
    }
    for (BlockConfig block : config.blocks(Input.ORDERS)) {
      FieldsConfig fields = block.mapping().fields();
      List<String> user = fields.fields(FieldsConfig.Role.USER_ID);
      if (!user.isEmpty() && fields.fields(FieldsConfig.Role.ORDER_ID).containsAll(user)) {
        throw new ConfigException(
            "%s holds the user's id, and orders could not be matched without it. Give orders another id, and run \"paylake restate\" first."
                .formatted(fields.setting(FieldsConfig.Role.ORDER_ID)));
      }
    }
  }

  private static void requirePurgeable(TypedTable<?> table) {
    String obstacle = Purge.obstacle(table.iceberg());
    if (obstacle != null) {
      throw new PaylakeException(
          "Nothing was erased. The old files of %s cannot be deleted, because %s, and run this again."
              .formatted(table.name().label(), obstacle));
    }
  }

  private Result erase(Repair repair) {
    hide(
        warehouse.orders(),
        users.isDimensionOf(Input.ORDERS) ? Selection.ALL : Selection.ALL.only("user_id"),
        this::hideOrder);
    if (users.isDimensionOf(Input.PAYMENTS)) {
      for (TypedTable<PaymentRow> table : warehouse.attemptTables()) {
        hide(
            table,
            Selection.ALL,
            row -> new PaymentRow((Payment) users.hide(row.payment()), row.correctedBy()));
      }
      hide(warehouse.attemptMetrics(), Selection.ALL, users::hide);
    }
    if (users.isDimensionOf(Input.ORDERS)) {
      hide(warehouse.metrics(), Selection.ALL, users::hide);
    }
    hide(
        warehouse.lateRecords(),
        Selection.ALL.only("stream", "origin", "user_id", "dimensions"),
        row -> new LateRow(users.hide(row.late()), row.writtenAt(), row.appliedBy()));
    hide(
        warehouse.rejects(),
        Selection.ALL,
        row ->
            new RejectRow(
                users.hide(row.reject()), row.writtenAt(), row.writtenBy(), row.retriedBy()));
    repair.atLastCommit(
        last -> users.addTo(last.set(Rollback.POINT_OF_NO_RETURN, "" + run.lock().run().number())));
    RunCommitter.commit(warehouse, run.lock(), repair, audit());
    run.listener().onProgress().accept("deleting the old files");
    new OpenFiguresFiles(warehouse.progress()).deleteAll();
    long snapshots =
        Rollback.COMMIT_ORDER.stream().map(warehouse::table).toList().parallelStream()
            .mapToLong(table -> Purge.run(table, run.lock()::newCommit))
            .sum();
    Map<TableName, Long> rows = new EnumMap<>(TableName.class);
    changed.forEach((table, count) -> rows.put(table, count.sum()));
    return new Result(run.id(), rows, snapshots);
  }

  private Verdict hideOrder(Verdict row) {
    Verdict hidden = users.hide(row);
    if (hidden.equals(row)) {
      return row;
    }
    hours.add(Times.hourOf(row.order().time()));
    return hidden.withCorrectedBy(run.id());
  }

  /** Rewrites only the files in which a first look at some columns finds a row to change. */
  private <T> void hide(TypedTable<T> table, Selection columns, Function<T, T> hide) {
    List<DataFile> all = staged.files(table, Expressions.alwaysTrue());
    Map<String, DataFile> holding = new ConcurrentHashMap<>();
    var rows = changed.computeIfAbsent(table.name(), unused -> new LongAdder());
    var searched = new AtomicLong();
    Workers.forEach(
        all,
        file -> {
          table.read(
              file,
              columns,
              row -> {
                if (!hide.apply(row).equals(row)) {
                  holding.put(file.location(), file);
                  rows.increment();
                }
              });
          run.listener()
              .onProgress()
              .accept(
                  "searched %,d of %,d files of %s"
                      .formatted(searched.incrementAndGet(), all.size(), table.name().label()));
        });
    run.listener()
        .onProgress()
        .accept("rewriting %,d files of %s".formatted(holding.size(), table.name().label()));
    staged.rewrite(table, List.copyOf(holding.values()), hide);
  }

  /** Each sealed hour in which an order has changed gets a row, with figures that stay. */
  private List<Correction> audit() {
    long frontier = warehouse.frontier().read();
    return hours.stream()
        .filter(hour -> hour < frontier)
        .map(
            hour -> {
              List<MinuteMetrics> minutes = warehouse.metrics().rows(hour, hour + Times.HOUR);
              long orders = minutes.stream().mapToLong(MinuteMetrics::orders).sum();
              long paid = minutes.stream().mapToLong(MinuteMetrics::paidOrders).sum();
              return new Correction(
                  run.id(),
                  run.startedAt(),
                  hour,
                  Correction.Changes.NONE,
                  Correction.Changes.NONE,
                  0,
                  orders,
                  paid,
                  orders,
                  paid,
                  false,
                  new Correction.Repaired(Correction.Repaired.ERASE, false, null));
            })
        .toList();
  }
}
