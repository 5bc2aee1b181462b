#include "probe/classify.hpp"

#include <cmath>
#include <csignal>

#include "order/units.hpp"

namespace howbig {
namespace {

struct Ruling {
  Outcome outcome;
  std::string rule;
  std::string line{};
  std::string limited_by{};
};

using MaybeRuling = std::optional<Ruling>;

void apply(Probe& probe, Ruling ruling) {
  probe.outcome = ruling.outcome;
  probe.rule = std::move(ruling.rule);
  probe.line = std::move(ruling.line);
  probe.limited_by = std::move(ruling.limited_by);
}

MaybeRuling by_supervisor(const Measurement& measurement) {
  static const StringMap kInterruptions{
      {"spend", "--spend ran out"},
      {"backstop", "it ran into the backstop; give --time, or a longer --backstop"},
      {"idle", "it stopped using the CPU and ran into the backstop; give --time or --backstop"},
      {"crowded", "other processes took the machine's memory"},
      {"disk", "the disk is nearly full"},
      {"paused", "it was paused, or howbig was and may have held it up"},
      {"suspend", "the machine was suspended"},
      {"cancelled", "howbig or its supervisor was told to stop"}};
  const std::string& cause = measurement.stopped_by;
  if (cause.empty()) return {};
  if (cause == "launch") return Ruling{Outcome::failed, cause, measurement.error};
  if (const auto found = kInterruptions.find(cause); found != kInterruptions.end()) {
    return Ruling{Outcome::interrupted, cause == "idle" ? "backstop" : cause, found->second};
  }
  return Ruling{overrun_of(cause), "limit", "", cause};
}

// Programs do not send themselves these. A shell or a JVM passes one on as status 128 + signal.
MaybeRuling by_outside_signal(const Measurement& measurement) {
  for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP}) {
    if (measurement.signal == signal || measurement.exit_code == 128 + signal) {
      return Ruling{Outcome::interrupted, "signal",
                    "it was ended from outside by " + signal_name(signal)};
    }
  }
  return {};
}

MaybeRuling by_user(const Criteria& criteria, const Measurement& measurement,
                    const Findings& findings) {
  for (const Pattern& pattern : criteria.fail) {
    if (const auto hit = findings.patterns.find(&pattern); hit != findings.patterns.end()) {
      return Ruling{Outcome::failed, "fail-pattern", hit->second};
    }
  }
  for (const Pattern& pattern : criteria.over) {
    if (const auto hit = findings.patterns.find(&pattern); hit != findings.patterns.end()) {
      return Ruling{Outcome::over, "over-pattern", hit->second, "program_limit"};
    }
  }
  if (measurement.exit_code && criteria.over_exit.contains(*measurement.exit_code)) {
    return Ruling{Outcome::over, "over-exit", "", "program_limit"};
  }
  return {};
}

// The findings are ordered by address, and so like the table: the most specific first.
MaybeRuling by_signature(const Findings& findings, bool failing) {
  for (const auto& [signature, line] : findings.signatures) {
    if (failing || signature->counts != Signature::Counts::when_failing) {
      return Ruling{signature->outcome, "signature", line, std::string(signature->limited_by)};
    }
  }
  return {};
}

// What a run that seems to have succeeded must still show.
MaybeRuling by_absence(const Order& order, const Probe& probe, const Findings& findings) {
  for (const Pattern& pattern : order.criteria.expect) {
    if (!findings.patterns.contains(&pattern)) {
      return Ruling{Outcome::failed, "expect", "no line matches " + pattern.expression()};
    }
  }
  const Amounts used = probe.used();
  for (const auto& [name, limit] : order.problem.budget) {
    if (used.contains(name) || is_bytes(name)) continue;
    return Ruling{Outcome::failed, "metric",
                  fmt::format("it reported no number for {0}; print 'howbig: {0}=VALUE', or give "
                              "--metric '{0}=REGEX'",
                              name)};
  }
  return {};
}

MaybeRuling by_metric(const Order& order, const Probe& probe) {
  for (const auto& [name, used] : probe.used()) {
    if (probe.metrics.contains(name) && used > order.limit(name).value_or(HUGE_VAL)) {
      return Ruling{overrun_of(name), "limit", "", name};
    }
  }
  return {};
}

}  // namespace

void classify(Probe& probe, const Order& order, const Measurement& measurement,
              const Findings& findings) {
  const bool succeeded =
      measurement.exit_code && order.criteria.ok_exit.contains(*measurement.exit_code);
  MaybeRuling ruling = by_supervisor(measurement);
  if (!ruling) ruling = by_user(order.criteria, measurement, findings);
  if (!ruling) ruling = by_signature(findings, false);
  if (!ruling && !succeeded) ruling = by_outside_signal(measurement);
  if (!ruling && !succeeded) ruling = by_signature(findings, true);
  if (!ruling && !succeeded) ruling = Ruling{Outcome::failed, "exit"};
  if (!ruling) ruling = by_absence(order, probe, findings);
  probe.completed =
      !ruling || (succeeded && ruling->rule == "limit" && findings.signatures.empty());
  if (!ruling) ruling = by_metric(order, probe);
  apply(probe, ruling.value_or(Ruling{Outcome::ok, ""}));
}

bool classify_preparation(Probe& probe, const Measurement& measurement) {
  MaybeRuling ruling = by_supervisor(measurement);
  if (!ruling) ruling = by_outside_signal(measurement);
  if (!ruling && measurement.exit_code == 0) return true;
  if (!ruling || ruling->outcome != Outcome::interrupted) {
    const bool starved = ruling && ruling->limited_by == "machine_memory";
    ruling =
        Ruling{Outcome::failed, "prepare",
               starved ? "--prepare ran out of memory" : "--prepare failed " + measurement.error};
    ruling->line = trim(ruling->line);
  }
  apply(probe, *ruling);
  return false;
}

}  // namespace howbig
