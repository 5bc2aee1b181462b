#include "app/session.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/folders.hpp"
#include "base/spawn.hpp"
#include "environment/detect.hpp"
#include "report/summary.hpp"
#include "slurm/needs.hpp"
#include "study/turns.hpp"

namespace howbig {
namespace {

// What --spend has ended is still an estimate, if its interval has both ends.
bool settle_for_estimate(Result& result, const std::string& why) {
  const auto interval = result.interval();
  if (!interval || !interval->has_upper_end()) return false;
  result.verdict = verdict::Estimated{*interval, why};
  return true;
}

}  // namespace

Session::Session(Parts parts, Context& context)
    : parts_(std::move(parts)),
      observer_(context.observer),
      term_(context.term),
      files_(parts_.order, parts_.record, parts_.snapshot),
      company_(parts_.order, parts_.record),
      spent_(parts_.record.spent()),
      one_by_one_(parts_.order.workers.jobs == 1) {
  for (const Probe& probe : record().probes) last_index_ = std::max(last_index_, probe.index);
  for (const Started& lost : record().in_flight) {
    clear_scratch(lost.index);
    // It may take a node a moment to stop, and meanwhile it has that folder.
    if (parts_.order.workers.slurm) last_index_ = std::max(last_index_, lost.index);
  }
  observer_.opened(record());
}

void Session::clear_scratch(int index) const {
  if (!parts_.order.keep) remove_tree(record().folder / "scratch" / std::to_string(index));
}

std::optional<double> Session::seconds_left() const {
  constexpr double kTimeToStop = 0.005;  // So that stopping a probe does not overspend.
  return parts_.order.spend ? std::optional(*parts_.order.spend - kTimeToStop - spent_)
                            : std::nullopt;
}

void Session::heed_signal() {
  const auto signal = parts_.runner->stop_request();
  if (!signal) return;
  while (!flights_.empty()) land();
  throw Stopped{*signal, record().header.tool.empty() ? record().folder : ""};
}

void Session::keep(const Snapshot& snapshot) {
  if (record().environment(snapshot.id) != nullptr) return;
  parts_.journal.append(parts_.record.environments.emplace_back(snapshot));
}

// To wait for it with probes in flight would be to neglect them.
std::optional<Descriptor> Session::take_turn() {
  if (parts_.lock_file.empty()) return Descriptor();
  for (;; wait_for({}, 0.05)) {
    auto turn = try_for_turn(parts_.lock_file, parts_.order, record());
    if (turn || !flights_.empty()) return turn;
    heed_signal();
  }
}

void Session::announce(Flight& flight) {
  flight.started.started_at = timestamp();
  flight.started.beside.clear();
  for (const auto& [index, other] : flights_) {
    if (&other != &flight) flight.started.beside.push_back(index);
  }
  parts_.journal.append(flight.started);
  parts_.record.add(flight.started);
}

// A run that did not count leaves its seed to the next, so that no instance escapes.
std::string Session::unused_seed(Size n) const {
  std::set<std::string> used;
  for (const Probe& probe : record().probes) {
    if (probe.n == n && probe.counts()) used.insert(probe.seed);
  }
  for (const auto& [index, flight] : flights_) used.insert(flight.seed);
  for (int run = 1;; ++run) {
    if (std::string seed = parts_.order.fresh_seed(n, run); !used.contains(seed)) return seed;
  }
}

// To keep the passes of random instances, and not run their overruns again, would bias the rest.
std::vector<Errand> Session::owed_runs() const {
  std::set<Subject> owed;
  for (const Probe& probe : record().probes) {
    if (probe.rule == Rule::raised || probe.rule == Rule::retried) owed.insert(probe.subject());
    if (probe.counts()) owed.erase(probe.subject());
  }
  std::vector<Errand> errands;
  errands.reserve(owed.size());
  for (const Subject& subject : owed) errands.push_back({subject.n, "an earlier instance, again"});
  return errands;
}

void Session::launch(const Errand& errand, const std::string& file, const Decision& decision,
                     Descriptor turn, int idle) {
  if (const auto name = out_of_range(parts_.order.formulas, errand.n)) {
    refuse_option("let", "at size {}, {} is no number or is past 2^53; leave that size out",
                  errand.n, *name);
  }
  const std::string seed = parts_.order.is_random ? unused_seed(errand.n) : "";
  std::optional<double> allowance = seconds_left();
  if (allowance) {
    for (const auto& [index, other] : flights_) *allowance -= other.allowance.value_or(0);
    *allowance /= idle;
  }
  if (flights_.empty()) files_.check_before_probe();
  const int index = ++last_index_;
  Flight& flight = flights_[index] = {errand,
                                      {index, errand.n, decision.largest, decision.over, spent_},
                                      {},
                                      allowance,
                                      std::move(turn)};
  flight.seed = seed;
  flight.started.file = file;
  for (auto& [earlier, other] : flights_) {
    if (earlier == index) continue;
    other.beside.insert(errand.n);
    flight.beside.insert(other.errand.n);
  }
  if (const Order& order = parts_.order; !order.workers.slurm) {
    keep(parts_.snapshot);
    flight.started.host = parts_.snapshot.text("host.name").value_or("");
    if (!order.prepare) flight.began = now();
    const std::vector<int>& pinned = order.policy.cpus;
    flight.conditions = current_conditions((pinned.empty() ? allowed_cpus() : pinned).front());
  }
  announce(flight);
  observer_.starting(record(), errand);
  parts_.runner->start({index, errand.n, allowance, !one_by_one_, seed, file});
}

void Session::follow(const Progress& progress) {
  Flight& flight = flights_.at(progress.index);
  if (!progress.preparing) flight.began = now() - progress.seconds;
  if (!progress.node.empty() && flight.started.host.empty()) {
    flight.started.host = progress.node;
    announce(flight);
  }
  observer_.progressed(progress);
}

const Probe& Session::land() {
  Probe probe = parts_.runner->wait_any([&](const Progress& progress) { follow(progress); });
  const Flight flight = std::move(flights_.extract(probe.index).mapped());
  if (flight.needless) {
    probe.interrupt(Rule::needless,
                    flight.started.host.empty() ? "never started" : "no longer needed");
    // Whoever saw a file change first answers for it.
    if (one_by_one_) probe.changed_files.clear();
  }
  if (!probe.changed_files.empty() && !flights_.empty()) {
    one_by_one_ = true;
    keep_only({});
  }
  files_.check_after(probe);
  company_.observe(probe, flight.beside);
  if (!probe.contested.empty() && !std::exchange(has_warned_of_contest_, true)) {
    observer_.warned(fmt::format(
        "{} was written while several probes ran, so those of the proof may be run again alone; "
        "if that is the target's doing, have it write to {{dir}} instead",
        probe.contested));
  }
  probe.seed = flight.seed;
  probe.file = flight.started.file;
  probe.computed = computed_at(parts_.order.formulas, probe.n);
  probe.reason = flight.errand.reason;
  probe.predicted = flight.errand.predicted;
  probe.started_at = flight.started.started_at;
  if (const auto node = parts_.runner->environment(probe.environment)) {
    keep(*node);
  } else if (!parts_.order.workers.slurm) {
    probe.environment = parts_.snapshot.id;
    probe.conditions = flight.conditions;
  }
  if (probe.rule == Rule::lost) clear_scratch(probe.index);
  parts_.journal.append(probe);
  spent_ += probe.spent();
  term_.was_used = term_.was_used || probe.counts();
  parts_.record.add(std::move(probe));
  observer_.finished(record());
  return record().probes.back();
}

std::vector<Errand> Session::keep_only(std::vector<Errand> errands) {
  for (auto& [index, flight] : flights_) {
    if (flight.needless) continue;
    const auto wanted = std::ranges::find(errands, flight.errand.n, &Errand::n);
    if (wanted != errands.end()) {
      errands.erase(wanted);
    } else {
      flight.needless = true;
      parts_.runner->cancel(index);
    }
  }
  return errands;
}

void Session::abandon_all() {
  keep_only({});
  while (!flights_.empty()) land();
}

// Why no further probe can start.
std::optional<Obstacle> Session::hindrance() {
  if (seconds_left() && *seconds_left() <= 0) return Obstacle{Rule::spend, "--spend ran out"};
  if (std::isinf(term_.ends_at) || !term_.was_used ||
      now() + longest_probe(parts_.order, record().probes) < term_.ends_at) {
    return {};
  }
  term_.ran_out = true;
  return Obstacle{Rule::lost, "its Slurm job had too little time left for another probe"};
}

std::optional<Obstacle> Session::obstacle_in(const Probe& probe) {
  int& interruptions = interruptions_[probe.n];
  interruptions = probe.counts() ? 0 : interruptions + 1;
  if (probe.counts()) return {};
  heed_signal();
  const Rule rule = probe.rule.value();
  if (rule == Rule::spend) {
    // It had only its part of what was left.
    return std::exchange(one_by_one_, true) ? std::optional(Obstacle{rule, probe.line})
                                            : std::nullopt;
  }
  if (rule == Rule::backstop) {
    return Obstacle{rule, fmt::format("at {} {}", probe.subject().text("size "), probe.line)};
  }
  if (rule == Rule::preload) interruptions = 0;
  // What says nothing about the size is borne for longer.
  constexpr int kMostExternal = 5;
  constexpr int kMostOthers = 2;
  const bool is_external = rule == Rule::paused || rule == Rule::lost || rule == Rule::gpu;
  if (interruptions < (is_external ? kMostExternal : kMostOthers)) return {};
  return Obstacle{rule, fmt::format("{} was interrupted {} times: {}",
                                    probe.subject().text("size "), interruptions, probe.line)};
}

std::optional<Obstacle> Session::pursue(const Decision& decision, const std::string& file) {
  heed_signal();
  const std::vector<Errand> errands = keep_only(decision.run);
  const auto is_needless = [](const auto& flight) { return flight.second.needless; };
  // Cancelled probes give up their seats first. If another ends meanwhile, the plan is out of date.
  while (std::ranges::any_of(flights_, is_needless)) {
    if (const Probe& probe = land(); probe.rule != Rule::needless) return obstacle_in(probe);
  }
  for (const Errand& errand : errands) {
    const auto is_twin = [&](const auto& flight) { return flight.second.errand.n == errand.n; };
    if (!company_.may_be_of_one_size() && std::ranges::any_of(flights_, is_twin)) continue;
    if (auto obstacle = hindrance(); obstacle && flights_.empty()) return obstacle;
    const int idle = workers() - static_cast<int>(flights_.size());
    if (term_.ran_out || idle < 1) break;
    if (auto turn = take_turn()) launch(errand, file, decision, std::move(*turn), idle);
  }
  return obstacle_in(land());
}

std::optional<Obstacle> Session::measure(const Decision& decision, const std::string& file) {
  for (;;) {
    if (auto obstacle = pursue(decision, file)) return obstacle;
    if (record().probes.back().counts()) return {};
  }
}

int Session::workers() {
  if (const auto& file = company_.shared_file(); file && !std::exchange(one_by_one_, true)) {
    observer_.warned(fmt::format(
        "{} is written during probe after probe, so they run one at a time; if that is the "
        "target's doing, have it write to {{dir}} instead, as --cwd {{dir}} does",
        *file));
  }
  if (one_by_one_ || !company_.is_welcome()) return 1;
  // Each must be able to spend a whole run.
  const auto limit = parts_.order.limit(resource::kTime);
  const double affordable = limit && seconds_left() ? *seconds_left() / *limit : HUGE_VAL;
  return static_cast<int>(std::clamp<double>(affordable, 1, parts_.order.workers.jobs));
}

Team Session::team() {
  Team team{workers(), {}, !parts_.order.workers.slurm};
  for (const auto& [index, flight] : flights_) {
    if (!flight.needless) {
      team.running.push_back({flight.errand.n, now() - flight.began.value_or(now())});
    }
  }
  return team;
}

// Planning for a random cost takes longer than its cheapest runs, and one more of many changes
// little.
int Session::runs_to_plan_at_once() const {
  constexpr double kTimeOfABatch = 0.5;
  constexpr double kRunsForEachPlanned = 10;
  const std::size_t count = record().probes.size();
  if (!one_by_one_ || !flights_.empty() || count == 0) return 1;
  const double affordable = kTimeOfABatch / spent_ * static_cast<double>(count);
  return static_cast<int>(std::min(affordable, static_cast<double>(count) / kRunsForEachPlanned));
}

std::optional<Obstacle> Session::measure_each(const Decision& decision) {
  for (const Errand& errand : decision.run) {
    if (auto obstacle = measure({.next = errand.n, .run = {errand}})) return obstacle;
  }
  return {};
}

Decision Session::plan(const Problem& problem, const Team& team) {
  Decision decision = decide(problem, as_trials(record().probes), team);
  if (const auto n = company_.size_to_watch(); n && decision.next && !one_by_one_) {
    decision.run = {{*n, "seeing which files it writes"}};
  }
  return decision;
}

Result Session::wind_up(const Problem& problem, const Decision& decision,
                        const std::optional<Obstacle>& obstacle) {
  abandon_all();
  Result result = summarise(record(), problem, decision);
  if (obstacle && !(obstacle->rule == Rule::spend && settle_for_estimate(result, obstacle->text))) {
    result.verdict = verdict::Unfinished{obstacle->text};
  }
  return result;
}

Result Session::search(const Problem& problem) {
  for (;;) {
    const Decision decision = plan(problem, team());
    const auto obstacle = decision.next ? pursue(decision) : std::nullopt;
    if (!decision.next || obstacle) return wind_up(problem, decision, obstacle);
  }
}

Result Session::survey(const Problem& problem) {
  for (;;) {
    const int batch = runs_to_plan_at_once();
    const std::vector<Errand> owed = owed_runs();
    const Decision decision = owed.empty() ? plan(problem, batch > 1 ? Team{batch} : team())
                                           : Decision{.next = owed.front().n, .run = owed};
    std::optional<Obstacle> obstacle;
    if (decision.next) obstacle = batch > 1 ? measure_each(decision) : pursue(decision);
    if (!decision.next || obstacle) return wind_up(problem, decision, obstacle);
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
  if (record().is_final() && !can_be_sharpened(record(), parts_.order)) return *record().result;
  const Problem problem = problem_of(record());
  if (record().header.kind == Kind::forecast) return conclude(forecast(problem));
  return conclude(problem.chance ? survey(problem) : search(problem));
}

Result Session::conclude_if_final(const std::optional<Result>& earlier) {
  const Problem problem = problem_of(record());
  Result result = record().header.kind == Kind::forecast
                      ? summarise_forecast(record(), problem)
                      : summarise(record(), problem, decide(problem, as_trials(record().probes)));
  const auto* cut_short = earlier ? earlier->as<verdict::Estimated>() : nullptr;
  if (cut_short != nullptr && !cut_short->reason.empty() && !result.is_final()) {
    settle_for_estimate(result, cut_short->reason);
  }
  const bool owes_runs = problem.chance && !owed_runs().empty();
  return result.is_final() && !owes_runs ? conclude(result) : result;
}

Result Session::run_by_hand(Size n) {
  const Decision before = decide(problem_of(record()), as_trials(record().probes));
  const std::optional<Result> earlier = record().result;
  try {
    const auto obstacle = measure({.next = n,
                                   .largest = before.largest,
                                   .over = before.over,
                                   .run = {{n, "chosen by hand"}}});
    if (obstacle) observer_.warned(obstacle->text);
  } catch (const Stopped&) {
    conclude_if_final(earlier);
    throw;
  }
  return conclude_if_final(earlier);
}

void Session::retry(std::vector<int> indices) {
  const Header& header = record().header;
  const Amendment amendment{header.request, header.budget, {}, std::move(indices)};
  parts_.journal.append(amendment);
  parts_.record.add(amendment);
}

Result Session::conclude(Result result) {
  files_.check_before_verdict();
  if (result.bound()) result.computed = computed_at(parts_.order.formulas, *result.bound());
  parts_.journal.append(result);
  parts_.record.add(result);
  return result;
}

}  // namespace howbig
