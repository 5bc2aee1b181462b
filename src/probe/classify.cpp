#include "probe/classify.hpp"

#include <cmath>
#include <csignal>

#include "base/signals.hpp"
#include "order/units.hpp"
#include "probe/metric_values.hpp"

namespace howbig {
namespace {

struct Ruling {
  Outcome outcome;
  std::optional<Rule> rule;
  std::string line{};
  std::string limited_by{};
};

using MaybeRuling = std::optional<Ruling>;

void apply(Probe& probe, Ruling ruling) {
  probe.outcome = ruling.outcome;
  probe.rule = ruling.rule;
  probe.line = std::move(ruling.line);
  probe.limited_by = std::move(ruling.limited_by);
}

Ruling overrun(const std::string& name) { return {overrun_of(name), Rule::limit, "", name}; }

Ruling interruption(Rule rule, std::string why) {
  return {Outcome::interrupted, rule, std::move(why)};
}

MaybeRuling by_supervisor(const Measurement& measurement) {
  static const std::map<StopCause, Ruling> kRulings{
      {StopCause::time, overrun(resource::kTime)},
      {StopCause::cpu, overrun(resource::kCpu)},
      {StopCause::memory, overrun(resource::kMemory)},
      {StopCause::gpu_memory, overrun(resource::kGpuMemory)},
      {StopCause::machine_memory, overrun(resource::kMachineMemory)},
      {StopCause::spend, interruption(Rule::spend, "--spend ran out")},
      {StopCause::backstop,
       interruption(Rule::backstop,
                    "it ran into the backstop; give --time, or a longer --backstop")},
      {StopCause::idle,
       interruption(
           Rule::backstop,
           "it stopped using the CPU and ran into the backstop; give --time or --backstop")},
      {StopCause::crowded,
       interruption(Rule::crowded, "other processes took the machine's memory")},
      {StopCause::crowded_gpu, interruption(Rule::gpu, "another program took memory on its GPU")},
      {StopCause::inferred_memory,
       interruption(Rule::crowded,
                    "it was over budget only with files in memory that may be another program's")},
      {StopCause::disk, interruption(Rule::disk, "the disk is nearly full")},
      {StopCause::paused,
       interruption(Rule::paused, "it was paused, or howbig was and may have held it up")},
      {StopCause::suspend, interruption(Rule::suspend, "the machine was suspended")},
      {StopCause::cancelled,
       interruption(Rule::cancelled, "howbig or its supervisor was told to stop")}};
  if (measurement.stopped_by == StopCause::launch) {
    return Ruling{Outcome::failed, Rule::launch, measurement.error};
  }
  return measurement.stopped_by ? kRulings.at(*measurement.stopped_by) : MaybeRuling();
}

// As a shell gives it, so that a wrapper script changes nothing.
bool ended_with(const std::set<int>& statuses, const Measurement& measurement) {
  if (measurement.signal) return statuses.contains(128 + *measurement.signal);
  return measurement.exit_code && statuses.contains(*measurement.exit_code);
}

// Programs do not send themselves these. A shell or a JVM passes one on as status 128 + signal.
MaybeRuling by_outside_signal(const Measurement& measurement) {
  for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP}) {
    if (ended_with({128 + signal}, measurement)) {
      return interruption(Rule::signal, "it was ended from outside by " + signal_name(signal));
    }
  }
  return {};
}

Ruling by_status(const Measurement& measurement) {
  return {Outcome::failed, Rule::exit,
          measurement.leftover_crashed ? "a process that it left behind crashed" : ""};
}

MaybeRuling by_user(const Criteria& criteria, const Measurement& measurement,
                    const Findings& findings) {
  for (const Pattern& pattern : criteria.fail) {
    if (const auto hit = findings.patterns.find(&pattern); hit != findings.patterns.end()) {
      return Ruling{Outcome::failed, Rule::fail_pattern, hit->second};
    }
  }
  for (const Pattern& pattern : criteria.over) {
    if (const auto hit = findings.patterns.find(&pattern); hit != findings.patterns.end()) {
      return Ruling{Outcome::over, Rule::over_pattern, hit->second, resource::kProgramLimit};
    }
  }
  if (ended_with(criteria.over_exit, measurement)) {
    return Ruling{Outcome::over, Rule::over_exit, "", resource::kProgramLimit};
  }
  return {};
}

// The line about a GPU says more, and is often followed by a general one.
MaybeRuling by_sign(const Findings& findings, Sign sign, Outcome outcome) {
  for (const bool on_gpu : {true, false}) {
    const auto found = findings.signatures.find({sign, on_gpu});
    if (found == findings.signatures.end()) continue;
    const char* memory = on_gpu ? resource::kGpuMemory : resource::kProgramLimit;
    return Ruling{outcome, Rule::signature, found->second,
                  outcome == Outcome::memout ? memory : ""};
  }
  return {};
}

MaybeRuling by_incomplete_search(const Findings& findings, Sign sign) {
  if (findings.signatures.contains({Sign::counterexample})) return {};
  return by_sign(findings, sign, Outcome::failed);
}

MaybeRuling by_last_words(const Findings& findings) {
  MaybeRuling ruling = by_incomplete_search(findings, Sign::cut_short);
  if (!ruling) ruling = by_sign(findings, Sign::aborted, Outcome::failed);
  if (!ruling) ruling = by_sign(findings, Sign::died_of_memory, Outcome::memout);
  return ruling;
}

MaybeRuling by_memory_error(const Findings& findings) {
  MaybeRuling ruling = by_sign(findings, Sign::memory_error, Outcome::memout);
  if (ruling || findings.signatures.contains({Sign::traceback})) return ruling;
  return by_sign(findings, Sign::memory_warning, Outcome::memout);
}

std::optional<TwoReadings> readings_of(const Probe& probe, const std::string& metric) {
  const auto found = probe.metrics.find(metric);
  return found != probe.metrics.end() ? two_readings(to_text(found->second)) : std::nullopt;
}

// What a run that seems to have succeeded must still show.
MaybeRuling by_absence(const Order& order, const Probe& probe, const Findings& findings) {
  for (const Pattern& pattern : order.criteria.expect) {
    if (!findings.patterns.contains(&pattern)) {
      return Ruling{Outcome::failed, Rule::expect, "no line matches " + pattern.expression()};
    }
  }
  const Amounts used = probe.used();
  for (const auto& [name, limit] : order.problem.budget) {
    if (used.contains(name) || is_bytes(name)) continue;
    if (const auto readings = readings_of(probe, name)) {
      if ((readings->as_decimal > limit) == (readings->as_grouped > limit)) continue;
      return Ruling{
          Outcome::failed, Rule::metric,
          fmt::format("{}={} may mean {} or {}, and only one is within the limit; print it "
                      "without a comma, as under --env LC_ALL=C",
                      name, to_text(probe.metrics.at(name)), readings->as_decimal,
                      readings->as_grouped)};
    }
    return Ruling{Outcome::failed, Rule::metric,
                  fmt::format("it reported no number for {0}; print 'howbig: {0}=VALUE', or give "
                              "--metric '{0}=REGEX'",
                              name)};
  }
  return {};
}

MaybeRuling by_metric(const Order& order, const Probe& probe) {
  for (const auto& [name, used] : probe.used()) {
    if (probe.metrics.contains(name) && used > order.limit(name).value_or(HUGE_VAL)) {
      return overrun(name);
    }
  }
  for (const std::string& name : order.criteria.limited_metrics) {
    const auto readings = readings_of(probe, name);
    if (readings && readings->as_decimal > order.limit(name).value_or(HUGE_VAL)) {
      return Ruling{Outcome::over, Rule::limit, "", name};
    }
  }
  return {};
}

}  // namespace

void classify(Probe& probe, const Order& order, const Measurement& measurement,
              const Findings& findings) {
  const bool succeeded = ended_with(order.criteria.ok_exit, measurement);
  const MaybeRuling last_words = by_last_words(findings);
  const MaybeRuling no_answer = by_incomplete_search(findings, Sign::no_answer);
  MaybeRuling ruling = by_supervisor(measurement);
  if (!ruling) ruling = by_user(order.criteria, measurement, findings);
  if (!ruling) ruling = last_words;
  if (!ruling && !succeeded) ruling = by_outside_signal(measurement);
  if (!ruling && !succeeded) ruling = by_memory_error(findings);
  if (!ruling) ruling = no_answer;
  if (!ruling && !succeeded) ruling = by_status(measurement);
  if (!ruling) ruling = by_absence(order, probe, findings);
  probe.completed =
      !ruling || (succeeded && ruling->rule == Rule::limit && !last_words && !no_answer);
  if (!ruling) ruling = by_metric(order, probe);
  apply(probe, ruling.value_or(Ruling{Outcome::ok, {}}));
}

bool classify_preparation(Probe& probe, const Measurement& measurement) {
  MaybeRuling ruling = by_supervisor(measurement);
  if (!ruling) ruling = by_outside_signal(measurement);
  if (!ruling && measurement.exit_code == 0) return true;
  if (!ruling || ruling->outcome != Outcome::interrupted) {
    const bool starved = measurement.stopped_by == StopCause::machine_memory;
    ruling =
        Ruling{Outcome::failed, Rule::prepare,
               starved ? "--prepare ran out of memory" : "--prepare failed " + measurement.error};
    ruling->line = trim(ruling->line);
  }
  apply(probe, *ruling);
  return false;
}

}  // namespace howbig
