package io.paylake.cli;

import io.paylake.analytics.verify.Finding;
import io.paylake.analytics.verify.Verification;
import io.paylake.common.Times;
import io.paylake.common.config.Config;
import io.paylake.common.text.TextTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Recomputes the answer in SQL, and checks the counts and seals.")
final class VerifyCommand extends ConfiguredCommand {

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Recompute only from this event time on, such as " + TimeText.HINT + ".")
  private @Nullable String from;

  @Override
  public Integer call() {
    Config config = loadConfig();
    long start = from == null ? Times.NONE : TimeText.parse("--from", from, config.timeZone());
    Verification result = Verification.of(config, start);
    for (Finding finding : result.findings()) {
      out().println((finding.breaches() == 0 ? "ok      " : "FAILED  ") + finding.claim());
      finding.examples().forEach(example -> out().println("          " + example));
      long more = finding.breaches() - finding.examples().size();
      if (more > 0) {
        out().println("          and " + TextTable.count(more) + " more");
      }
    }
    result.notes().forEach(note -> err().println("Note: " + note));
    if (!result.isComplete()) {
      out().printf("%nThe other checks cannot be made until those files are mended.%n");
      return 1;
    }
    out()
        .printf(
            "%nRecomputed the verdicts of %s of %s orders: those in reconciled hours with no pending"
                + " late record.%n",
            TextTable.count(result.checkedOrders()), TextTable.count(result.orders()));
    out()
        .println(
            result.passed()
                ? "The warehouse keeps its promises."
                : "The warehouse breaks a promise. \"paylake reconcile --from TIME --to TIME\""
                    + " recomputes repeats, verdicts and metrics; \"paylake load\" brings back rows.");
    return result.passed() ? 0 : 1;
  }
}
