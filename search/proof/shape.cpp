#include "proof/shape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scale.hpp"

namespace howbig {
namespace planner {
namespace {

constexpr const auto& kShape = kTuning.shape;

// What two runs of even the smallest program may differ by.
double blur(std::string_view resource) {
  if (resource == resource::kMemory || resource == resource::kGpuMemory) return kShape.memory_blur;
  return is_duration(resource) ? kShape.time_blur : 0;
}

bool clearly_above(std::string_view resource, double more, double less) {
  return more > kShape.clear_step * less + blur(resource);
}

// What the passes of one size used. Each test below takes the end that speaks against it, so that
// running a size again undoes an accident.
struct Used {
  Size n;
  double least;
  double most;
};

std::vector<Used> usage(const Evidence& evidence, std::string_view resource) {
  std::vector<Used> all;
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit != Fit::fits) continue;
    Used used{n, HUGE_VAL, -HUGE_VAL};
    for (const Trial* pass : standing.passes) {
      if (const auto value = amount(pass->used, resource)) {
        used = {n, std::min(used.least, *value), std::max(used.most, *value)};
      }
    }
    if (used.least <= used.most) all.push_back(used);
  }
  return all;
}

// Where the allowed sizes leap over 2^32, a wrap shows only as growth that stops there.
bool stops_at_wrap(const Used& before_last, const Used& last, const Used& next) {
  if (last.n >= kShape.wrap || next.n <= times(kShape.wrap, kShape.past_wrap) ||
      before_last.least <= 0) {
    return false;
  }
  const double degree =
      std::log(last.least / before_last.least) / (position(last.n) - position(before_last.n));
  const auto expected = [&](Size n) {
    return last.least * std::exp(degree * (position(n) - position(last.n)));
  };
  return next.most <
         std::min(kShape.lost_to_wrap * expected(next.n), kShape.past_wrap * expected(kShape.wrap));
}

// A target whose size wraps round does less work and exits happily. Jagged costs fall too, so a
// collapse is a fall that follows sustained growth and goes nearly all the way back to start-up.
// Past 2^31, where 32-bit integers end, losing half of the growth is enough.
std::vector<Size> collapses(const Evidence& evidence, std::string_view resource) {
  std::vector<Size> sizes;
  double start_up = HUGE_VAL;
  Used last{0, 0, 0};
  Used before_last = last;
  for (const Used& used : usage(evidence, resource)) {
    // A timing needs more to go on than a count, as noise alone may lift it.
    const bool grew = clearly_above(
        resource, last.least / (is_duration(resource) ? kShape.clear_step : 1), start_up);
    const double peak = std::min(last.least, before_last.least);
    const bool wrapped = used.most < std::lerp(start_up, last.least, kShape.lost_to_wrap) ||
                         stops_at_wrap(before_last, last, used);
    const bool plunged = used.most <= kShape.near_start_up * start_up &&
                         peak > kShape.deep_fall * std::max(used.most, blur(resource) / 2);
    if (grew && (used.n >= kShape.overflow ? wrapped : plunged)) {
      sizes.push_back(used.n);
      continue;
    }
    start_up = std::min(start_up, used.least);
    before_last = std::exchange(last, used);
  }
  return sizes;
}

// Of a reading above `noteworthy`, by more than `factor`.
std::optional<std::string> fall(const Evidence& evidence, const std::string& resource,
                                double factor, double noteworthy) {
  Used peak{0, 0, 0};
  for (const Used& used : usage(evidence, resource)) {
    if (peak.least > std::max(noteworthy, factor * used.most + blur(resource))) {
      return resource + " falls from size " + std::to_string(peak.n) + " to size " +
             std::to_string(used.n);
    }
    if (used.least >= peak.least) peak = used;
  }
  return {};
}

std::optional<Size> overrun_below_a_pass(const Evidence& evidence) {
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit == Fit::over && n < evidence.largest) return n;
  }
  return {};
}

std::optional<std::string> jag(const Problem& problem, const Evidence& evidence) {
  for (const auto& [resource, limit] : problem.budget) {
    if (auto text = fall(evidence, resource, kShape.jagged, kShape.worth_mentioning * limit)) {
      return text;
    }
  }
  const auto n = overrun_below_a_pass(evidence);
  if (!n) return {};
  return "size " + std::to_string(*n) + " went over budget although a larger one fitted";
}

// Hints can take a search straight to its last size, and then are all that it can be compared with.
bool never_grew(const Problem& problem, Evidence evidence) {
  evidence.by_size.merge(weigh({.sizes = problem.sizes}, problem.hints).by_size);
  Amounts resources = problem.budget;
  resources.insert({{resource::kCpu, 0}, {resource::kMemory, 0}});
  bool compared = false;
  for (const auto& [resource, limit] : resources) {
    const std::vector<Used> all = usage(evidence, resource);
    if (all.size() < 2) continue;
    compared = true;
    const double least = std::ranges::min(all, {}, &Used::least).least;
    // What is counted is exact, so any rise is one.
    if (blur(resource) == 0 ? all.back().least > least
                            : clearly_above(resource, all.back().least, least)) {
      return false;
    }
  }
  return compared;
}

}  // namespace

void mark_collapses(const Problem& problem, Evidence& evidence) {
  std::vector<Size> sizes;
  for (const auto& [resource, limit] :
       problem.budget.empty() ? Amounts{{resource::kTime, 0}} : problem.budget) {
    for (const Size n : collapses(evidence, resource)) sizes.push_back(n);
  }
  // Where the limited resource stays flat, the work done still shows a wrap.
  for (const Size n : collapses(evidence, resource::kCpu)) {
    if (n >= kShape.overflow) sizes.push_back(n);
  }
  // Above a wrap no pass counts; nor does one past 2^31, far above an overrun that needed no wrap.
  std::optional<Size> wrapped_from;
  for (auto& [n, standing] : evidence.by_size) {
    if (standing.fit == Fit::over && n < kShape.wrap && !wrapped_from) {
      wrapped_from = std::max(kShape.overflow, times(n, kShape.jagged));
    }
    const bool fell = std::ranges::contains(sizes, n);
    if (fell && n >= kShape.overflow) wrapped_from = std::min(n, wrapped_from.value_or(n));
    if (standing.fit == Fit::fits && (fell || (wrapped_from && n >= wrapped_from))) {
      standing.fit = Fit::failed;
      standing.collapsed = true;
    }
  }
}

std::vector<std::string> caveats(const Problem& problem, const Evidence& evidence) {
  std::vector<std::string> notes;
  std::string gone_round;
  std::optional<Size> collapse;
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.collapsed && !collapse) collapse = n;
    if (standing.fit == Fit::failed && !standing.collapsed && !standing.crowded &&
        n < evidence.largest) {
      gone_round += (gone_round.empty() ? "" : ", ") + std::to_string(n);
    }
  }
  if (!gone_round.empty()) {
    notes.push_back("the target failed at size " + gone_round + "; the search went round");
  }
  if (collapse) {
    notes.push_back(std::string(kCollapseWarning) + std::to_string(*collapse) +
                    ", which is not taken as fitting: does the size overflow in the target?");
  }
  for (const auto n : {evidence.largest, evidence.over}) {
    if (!n || !evidence.at(*n).crowded) continue;
    notes.push_back("size " + std::to_string(*n) +
                    " has only run beside others, which may have changed its outcome");
  }
  if (const auto text = jag(problem, evidence)) {
    notes.push_back(*text + ": smaller sizes may not all fit");
  }
  if (evidence.largest == problem.sizes.last() && problem.sizes.capped() &&
      never_grew(problem, evidence)) {
    notes.push_back("cost never grew up to size " + std::to_string(*evidence.largest) +
                    ": does the target use its size?");
  }
  return notes;
}

}  // namespace planner

bool cost_only_rises(const Amounts& budget, const std::vector<Trial>& trials) {
  using namespace planner;
  const Evidence evidence = weigh({.sizes = Sizes::range(0)}, trials);
  return !overrun_below_a_pass(evidence) && std::ranges::none_of(budget, [&](const auto& limit) {
    return fall(evidence, limit.first, kShape.clear_step, 0).has_value();
  });
}

}  // namespace howbig
