#include "app/session.hpp"

#include <cmath>

#include "base/clock.hpp"
#include "base/spawn.hpp"
#include "environment/detect.hpp"
#include "report/summary.hpp"
#include "study/turns.hpp"

namespace howbig {

Session::Session(Parts parts, Observer& observer)
    : parts_(std::move(parts)),
      observer_(observer),
      files_(parts_.order, parts_.record, parts_.snapshot),
      spent_(parts_.record.spent()) {
  observer_.opened(record());
}

std::optional<double> Session::seconds_left() const {
  constexpr double kTimeToStop = 0.005;  // So that stopping a probe does not overspend.
  return parts_.order.spend ? std::optional(*parts_.order.spend - kTimeToStop - spent_)
                            : std::nullopt;
}

void Session::heed_signal() const {
  if (const auto signal = parts_.runner->stop_request()) {
    throw Stopped{*signal, record().header.tool.empty() ? record().folder : ""};
  }
}

Descriptor Session::wait_for_turn() const {
  if (parts_.lock_file.empty()) return {};
  for (;; wait_for({}, 0.05)) {
    if (auto turn = try_for_turn(parts_.lock_file, parts_.order, record())) return std::move(*turn);
    heed_signal();
  }
}

const Probe& Session::run_once(const Decision& decision) {
  const Descriptor turn = wait_for_turn();
  files_.check_before_probe();
  Record& record = parts_.record;
  if (record.environment(parts_.snapshot.id) == nullptr) {
    parts_.journal.append(record.environments.emplace_back(parts_.snapshot));
  }
  const Started started{static_cast<int>(record.probes.size()) + 1,
                        *decision.next,
                        decision.largest,
                        decision.over,
                        spent_,
                        parts_.snapshot.text("host.name").value_or(""),
                        timestamp()};
  parts_.journal.append(record.started.emplace(started));
  record.result.reset();
  observer_.starting(record, decision);

  const std::vector<int>& pinned = parts_.order.policy.cpus;
  Scalars conditions = current_conditions((pinned.empty() ? allowed_cpus() : pinned).front());
  parts_.runner->start({started.index, started.n, seconds_left()});
  Probe probe =
      parts_.runner->wait_any([&](const Progress& progress) { observer_.progressed(progress); });
  files_.check_after(probe);
  probe.reason = decision.reason;
  probe.predicted = decision.predicted;
  probe.started_at = started.started_at;
  probe.environment = parts_.snapshot.id;
  probe.conditions = std::move(conditions);
  parts_.journal.append(probe);
  spent_ += probe.spent();
  record.probes.push_back(std::move(probe));
  record.attempts = 0;
  observer_.finished(record);
  return record.probes.back();
}

std::optional<Obstacle> Session::measure(const Decision& decision) {
  for (int interruptions = 1;; ++interruptions) {
    heed_signal();
    if (seconds_left() && *seconds_left() <= 0) return Obstacle{Rule::spend, "--spend ran out"};
    const Probe& probe = run_once(decision);
    if (probe.counts()) return {};
    heed_signal();
    const Rule rule = probe.rule.value();
    if (rule == Rule::spend) return Obstacle{rule, probe.line};
    if (rule == Rule::backstop) {
      return Obstacle{rule, fmt::format("at size {} {}", probe.n, probe.line)};
    }
    // A pause says nothing about the size, so it is borne for longer.
    if (interruptions >= (rule == Rule::paused ? 5 : 2)) {
      return Obstacle{rule, fmt::format("size {} was interrupted {} times: {}", probe.n,
                                        interruptions, probe.line)};
    }
  }
}

Result Session::search(const Problem& problem) {
  std::vector<Trial> trials = as_trials(record().probes);
  for (;;) {
    const Decision decision = decide(problem, trials);
    const auto obstacle = decision.next ? measure(decision) : std::nullopt;
    if (!decision.next || obstacle) {
      Result result = summarise(record(), decision);
      if (obstacle) result.verdict = verdict::Unfinished{obstacle->text};
      return result;
    }
    trials.push_back(*as_trial(record().probes.back()));
  }
}

Result Session::forecast(const Problem& problem) {
  for (;;) {
    const Decision decision =
        scout(problem, as_trials(record().probes), seconds_left().value_or(HUGE_VAL));
    const auto obstacle = decision.next ? measure(decision) : std::nullopt;
    if (decision.next && !obstacle) continue;
    Result result = summarise_forecast(record(), problem);
    if (!obstacle || obstacle->rule == Rule::spend) return result;
    if (result.is<verdict::Unfinished>()) {
      result.verdict = verdict::Unfinished{obstacle->text};
    } else {
      result.warnings.push_back("the forecast was cut short: " + obstacle->text);
    }
    return result;
  }
}

Result Session::drive() {
  if (record().is_final()) return *record().result;
  const Problem problem = problem_of(record());
  return conclude(record().header.kind == Kind::forecast ? forecast(problem) : search(problem));
}

Result Session::conclude(Result result) {
  files_.check_before_verdict();
  parts_.journal.append(parts_.record.result.emplace(result));
  parts_.record.started.reset();
  return result;
}

}  // namespace howbig
