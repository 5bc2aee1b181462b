#include "evidence.hpp"

#include <algorithm>
#include <cmath>

namespace howbig {

bool is_duration(std::string_view resource) {
  const auto has = [&](std::string_view part) { return resource.find(part) != resource.npos; };
  return resource == "cpu" || has("time") || has("seconds") || resource.ends_with("_ms") ||
         resource.ends_with("_us") || resource.ends_with("_ns");
}

namespace planner {
namespace {

double seconds(const Trial& trial) { return amount(trial.used, "time").value_or(0); }

void count(Standing& standing, const Trial& trial) {
  if (trial.fit == Fit::fits) {
    ++standing.passes;
    if (standing.pass == nullptr || seconds(trial) < seconds(*standing.pass)) {
      standing.pass = &trial;
    }
  } else if (trial.fit == Fit::over) {
    ++standing.overruns;
    standing.overrun = &trial;
  } else {
    ++standing.failures;
  }
}

// With one run a size, a pass outweighs any overruns: a machine can be slow by accident, never
// fast.
void judge(Standing& standing, int runs) {
  const int majority = runs / 2 + 1;
  const bool fits = runs == 1 ? standing.passes > 0 : standing.passes >= standing.overruns;
  const int votes = fits ? standing.passes : standing.overruns;
  standing.fit = fits ? Fit::fits : Fit::over;
  standing.settled = votes >= majority;
  if (votes == 0 || (!standing.settled && standing.failures >= majority)) {
    standing.fit = Fit::failed;
    standing.settled = true;
  }
}

// A target whose size wraps round does less work and exits happily. Jagged costs fall too, so a
// collapse is a fall that follows sustained growth and goes nearly all the way back to start-up.
// Past 2^31, where 32-bit integers end, any clear fall is suspect.
void mark_collapses(std::map<Size, Standing>& by_size) {
  constexpr Size kEndOf32Bits = Size{1} << 31;
  double start_up = HUGE_VAL;
  double last = 0;
  double before_last = 0;
  for (auto& [n, standing] : by_size) {
    if (standing.fit != Fit::fits || !standing.pass->used.contains("time")) continue;
    const double now = seconds(*standing.pass);
    const bool grew = last > 3 * start_up + 0.01 && before_last > 1.3 * start_up + 0.002;
    const bool fell = n >= kEndOf32Bits
                          ? now < last / 2
                          : now < 2 * start_up && before_last > std::max(10 * now, 0.05);
    if (grew && fell) {
      standing.fit = Fit::failed;
      standing.collapsed = standing.settled = true;
      continue;
    }
    start_up = std::min(start_up, now);
    before_last = last;
    last = now;
  }
}

std::optional<std::string> falling_cost(const Problem& problem, const Evidence& evidence) {
  // Falls among cheap runs are mostly start-up noise, and threaten no smaller size.
  constexpr double kWorthMentioning = 0.05;
  constexpr double kClearFall = 1.5;
  for (const auto& [resource, limit] : problem.budget) {
    std::pair<double, Size> peak{0, 0};
    for (const auto& [n, standing] : evidence.by_size) {
      if (standing.fit != Fit::fits) continue;
      const auto used = amount(standing.pass->used, resource);
      if (!used) continue;
      if (peak.first > std::max(kWorthMentioning * limit, kClearFall * *used)) {
        return resource + " falls from size " + std::to_string(peak.second) + " to size " +
               std::to_string(n);
      }
      peak = std::max(peak, {*used, n});
    }
  }
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit == Fit::over && n < evidence.largest) {
      return "size " + std::to_string(n) + " went over budget although a larger one fitted";
    }
  }
  return {};
}

}  // namespace

std::optional<double> amount(const Amounts& amounts, std::string_view resource) {
  const auto found = amounts.find(resource);
  if (found == amounts.end() || !std::isfinite(found->second)) return {};
  return found->second;
}

double share_of_budget(const Problem& problem, const Trial& trial) {
  double most = 0;
  for (const auto& [resource, limit] : problem.budget) {
    most = std::max(most, amount(trial.used, resource).value_or(0) / limit);
  }
  return most;
}

Evidence weigh(const Problem& problem, const std::vector<Trial>& trials) {
  Evidence evidence;
  for (const Trial& trial : trials) {
    if (problem.sizes.contains(trial.n)) count(evidence.by_size[trial.n], trial);
  }
  for (auto& [n, standing] : evidence.by_size) judge(standing, problem.runs);
  mark_collapses(evidence.by_size);

  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit == Fit::fits) evidence.largest = n;
  }
  for (const auto& [n, standing] : evidence.by_size) {
    if (n <= evidence.largest) {
      evidence.detours += standing.fit == Fit::failed ? 1 : 0;
    } else if (standing.fit == Fit::over) {
      evidence.over = n;
      break;
    } else {
      evidence.failures.push_back(n);
    }
  }
  return evidence;
}

std::vector<std::string> caveats(const Problem& problem, const Evidence& evidence) {
  std::vector<std::string> notes;
  std::string gone_round;
  std::optional<Size> collapse;
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.collapsed && !collapse) collapse = n;
    if (standing.fit == Fit::failed && !standing.collapsed && n < evidence.largest) {
      gone_round += (gone_round.empty() ? "" : ", ") + std::to_string(n);
    }
  }
  if (!gone_round.empty()) {
    notes.push_back("the target failed at size " + gone_round + "; the search went round");
  }
  if (collapse) {
    notes.push_back("cost collapses at size " + std::to_string(*collapse) +
                    ", which is not taken as fitting: does the size overflow in the target?");
  }
  if (const auto fall = falling_cost(problem, evidence)) {
    notes.push_back(*fall + ": smaller sizes may not all fit");
  }
  return notes;
}

}  // namespace planner

std::map<Size, Fit> verdicts(const std::vector<Trial>& trials, int runs) {
  std::map<Size, Fit> fits;
  for (const auto& [n, standing] :
       planner::weigh({.sizes = Sizes::range(0), .runs = runs}, trials).by_size) {
    fits[n] = standing.fit;
  }
  return fits;
}

}  // namespace howbig
