#include "doubt.hpp"

#include <algorithm>
#include <utility>

#include "scale.hpp"
#include "trend.hpp"

namespace howbig::planner {
namespace {

// A run of this length that used this share of a CPU was working, and not stalled.
constexpr double kLongRun = 30;
constexpr double kBusyShare = 0.95;
// A run that got less than this share of the CPU that the last pass got was held up.
constexpr double kHeldUpShare = 0.85;

// One reading makes a trend if it stands this far above start-up. Without a trend, an overrun is
// foreseen only just above a pass that used this share of the limit.
constexpr double kClearRise = 1.6;
constexpr double kAtTheLimit = 0.97;
// With one, it must expect this share of the limit, and give this chance that the bound is below
// the size or within so many times the noise of it.
constexpr double kLeastShare = 0.8;
constexpr double kLeastChance = 0.3;
constexpr double kNoises = 2;

std::optional<double> cpus_used(const Trial& trial) {
  const auto cpu = amount(trial.used, "cpu");
  const auto seconds = amount(trial.used, "time");
  return cpu && seconds > 0 ? std::optional(*cpu / *seconds) : std::nullopt;
}

bool kept_busy(const Trial& overrun) {
  return is_duration(overrun.limited_by) && amount(overrun.used, "time") >= kLongRun &&
         cpus_used(overrun) >= kBusyShare;
}

bool was_held_up(const Trial& overrun, const Trial& pass) {
  const double usual = cpus_used(pass).value_or(0);
  return is_duration(overrun.limited_by) && overrun.limited_by != "cpu" && usual > 0.5 &&
         cpus_used(overrun).value_or(usual) < kHeldUpShare * usual;
}

// By the passes alone: an overrun's own reading is what is in question.
bool trend_reaches(Evidence evidence, const std::string& resource, double limit) {
  const double x = position(*std::exchange(evidence.over, std::nullopt));
  const Trend trend(evidence, resource);
  if (trend.rising_count() < 2 && trend.rise() < kClearRise) {
    return amount(evidence.at(*evidence.largest).pass->used, resource) >= kAtTheLimit * limit;
  }
  const double share = trend.predict(x) / limit;
  if (share >= 1) return true;
  const Crossing crossing = trend.crossing(limit, 1);
  return share >= kLeastShare &&
         crossing.chance_below(x + kNoises * crossing.jitter()) >= kLeastChance;
}

bool is_foreseen(const Problem& problem, const Evidence& evidence, std::optional<Size> foreseen) {
  const Standing& standing = evidence.at(*evidence.over);
  const Trial& overrun = *standing.overrun;
  const Trial* pass = evidence.largest ? evidence.at(*evidence.largest).pass : nullptr;
  if (pass != nullptr && was_held_up(overrun, *pass)) return false;
  if (evidence.over == foreseen || kept_busy(overrun)) return true;
  const auto passed_before = [&](const Trial& hint) {
    return hint.fit == Fit::fits && hint.n >= overrun.n && share_of_budget(problem, hint) <= 1;
  };
  if (pass == nullptr || std::ranges::any_of(problem.hints, passed_before)) return false;
  // A table may say only that a size was over budget. Nothing foresees a program's own cap.
  return std::ranges::any_of(problem.budget, [&](const auto& limit) {
    return (overrun.limited_by.empty() || overrun.limited_by == limit.first) &&
           trend_reaches(evidence, limit.first, limit.second);
  });
}

// The run that raised a doubt does not help to settle it, so a surprise needs a lead of one more
// than a majority. Runs that go on disagreeing are left to the plain majority in the end.
bool is_confirmed(const Problem& problem, const Standing& standing) {
  const auto passes = static_cast<int>(standing.passes.size());
  const int lead = standing.collapsed ? passes : standing.runs() - 2 * passes;
  return lead > majority_of(problem.runs) || standing.runs() > 2 * problem.runs + 1;
}

}  // namespace

std::optional<Move> doubt(const Problem& problem, const Evidence& evidence, Status verdict,
                          std::optional<Size> foreseen) {
  const auto& [by_size, largest, over, failures, detours] = evidence;
  if (largest && !evidence.at(*largest).settled) return Move{*largest, "seeking a majority"};

  if (verdict == Status::failed) {
    const Standing& edge = evidence.at(failures.front());
    // A collapse is as much the peak's doing as the fall's.
    if (edge.collapsed && largest && evidence.at(*largest).passes.size() < 2) {
      return Move{*largest, "checking the cost before a collapse"};
    }
    if (!is_confirmed(problem, edge)) {
      return Move{failures.front(), edge.collapsed ? "checking a collapse" : "checking a failure"};
    }
  }
  if (!over) return {};
  const Standing& ceiling = evidence.at(*over);
  if (!ceiling.settled && verdict != Status::failed) return Move{*over, "seeking a majority"};
  if (is_confirmed(problem, ceiling) || is_foreseen(problem, evidence, foreseen)) return {};
  return Move{*over, "checking an unforeseen overrun"};
}

}  // namespace howbig::planner
