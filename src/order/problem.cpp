#include "order/problem.hpp"

#include <algorithm>

namespace howbig {
namespace {

Sizes allowed_sizes(const Course& course) try {
  const Size min = course.min.value_or(course.sizes ? 0 : 1);
  if (course.powers_of && *course.powers_of < 2) refuse_option("powers-of", "it must be 2 or more");
  if (course.max && *course.max < min) {
    refuse_option("max", "{} is below the smallest size, {}", *course.max, min);
  }
  if (std::ranges::count(std::array{course.multiple_of.has_value(), course.powers_of.has_value(),
                                    course.sizes.has_value()},
                         true) > 1) {
    refuse("give only one of --multiple-of, --powers-of and --sizes");
  }
  if (course.powers_of) return Sizes::powers(*course.powers_of, min, course.max);
  if (!course.sizes) return Sizes::range(min, course.max, course.multiple_of.value_or(1));
  std::vector<Size> listed = *course.sizes;
  std::erase_if(listed, [&](Size n) { return n < min || n > course.max.value_or(kLargestSize); });
  return Sizes::list(listed);
} catch (const std::invalid_argument&) {
  refuse("the size options leave no size to run; widen --min or --max");
}

// The sizes end where a formula first leaves its range.
Sizes computable_sizes(Course course) {
  Sizes sizes = allowed_sizes(course);
  if (course.formulas.empty()) return sizes;
  if (const auto name = out_of_range(course.formulas, sizes.first())) {
    refuse_option("let", "at the smallest size, {}, {} is no number or is past 2^53; change --min",
                  sizes.first(), *name);
  }
  const auto is_within = [&](Size n) {
    return !out_of_range(course.formulas, sizes.round_down(n));
  };
  if (is_within(sizes.last())) return sizes;
  Size last = sizes.first();
  Size stride = 1;
  for (; stride <= sizes.last() - last && is_within(last + stride); stride *= 2) last += stride;
  for (; stride > 0; stride /= 2) {
    last += stride <= sizes.last() - last && is_within(last + stride) ? stride : 0;
  }
  course.max = last;
  return allowed_sizes(course);
}

}  // namespace

Memory parse_memory(std::string_view text) {
  const bool is_share = text.ends_with('%');
  return {is_share ? form::above_zero<parse_share>(text) : form::above_zero<parse_bytes>(text),
          is_share};
}

MetricLimit parse_limit(std::string_view text) {
  const auto [name, value] = parse_pair(text);
  if (!is_metric(name)) {
    refuse("'{}' is not a metric; use --time, --cpu-time, --memory or --gpu-memory", name);
  }
  const auto number = to_number(value);
  const auto unit = seconds_per_unit(name);
  if (!number && !unit) {
    refuse("'{}' is not a number; write the limit in the unit that {} is printed in, like 1e7",
           value, name);
  }
  const double amount = number ? *number : decimal(parse_duration(value) / *unit);
  if (amount <= 0) refuse("a limit must be above 0");
  return {name, amount};
}

std::vector<Size> parse_sizes(std::string_view text) {
  std::vector<Size> sizes;
  for (const std::string& item : form::items(text)) sizes.push_back(parse_size(item));
  return sizes;
}

int parse_runs(std::string_view text) {
  const Size runs = parse_size(text);
  if (runs % 2 == 0 || runs > 999) refuse("a majority needs an odd number of runs, up to 999");
  return static_cast<int>(runs);
}

double parse_chance(std::string_view text) {
  const double chance = parse_share(text);
  if (chance < 0.01 || chance > 0.99) refuse("a chance is from 1% to 99%");
  return chance;
}

int parse_jobs(std::string_view text) {
  const Size jobs = parse_size(text);
  if (jobs < 1 || jobs > 256) refuse("a search has from 1 to 256 workers");
  return static_cast<int>(jobs);
}

Amounts Budget::amounts() const {
  if (!time && !cpu && !memory && !gpu_memory && metrics.empty()) {
    refuse("there is no budget; give --time, --cpu-time, --memory, --gpu-memory or --limit");
  }
  Amounts limits;
  if (time) limits[resource::kTime] = *time;
  if (cpu) limits[resource::kCpu] = *cpu;
  if (memory && !memory->is_share) limits[resource::kMemory] = memory->amount;
  if (gpu_memory && !gpu_memory->is_share) limits[resource::kGpuMemory] = gpu_memory->amount;
  for (const auto& [name, amount] : metrics) limits[name] = amount;
  return limits;
}

Problem Course::problem(Amounts budget) const {
  constexpr double kToleranceOfChance = 0.1;
  if (chance && (runs > 1 || strategy != Strategy::automatic)) {
    refuse_option(runs > 1 ? "runs" : "strategy",
                  "--chance chooses its own runs; leave one of them out");
  }
  return {.budget = std::move(budget),
          .sizes = computable_sizes(*this),
          .tolerance = tolerance.value_or(chance ? kToleranceOfChance : Problem().tolerance),
          .runs = runs,
          .strategy = strategy,
          .start = start,
          .chance = chance};
}

}  // namespace howbig
