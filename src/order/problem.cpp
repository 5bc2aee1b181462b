#include "order/problem.hpp"

#include <algorithm>
#include <cmath>

#include "order/units.hpp"

namespace howbig {
namespace {

double above_zero(double limit) {
  if (limit <= 0) refuse("a limit must be above 0");
  return limit;
}

double parse_metric_limit(const std::string& name, const std::string& text) {
  if (name == "time" || name == "cpu" || name == "program_limit" || is_bytes(name)) {
    refuse("'{}' is not a metric; use --time, --cpu-time, --memory or --gpu-memory", name);
  }
  if (name.ends_with("seconds")) return parse_duration(text);
  const auto number = to_number(text);
  if (!number) refuse("'{}' is not a number; write the limit on {} like 5000 or 1e7", text, name);
  return *number;
}

Amounts parse_budget(const Settings& settings, const Capacity& capacity) {
  Amounts budget;
  for (const auto& [option, resource] : {std::pair{"time", "time"}, {"cpu-time", "cpu"}}) {
    const auto parse = [](const std::string& text) { return above_zero(parse_duration(text)); };
    if (const auto limit = parse_option(settings, option, parse)) budget[resource] = *limit;
  }
  for (const auto& names : {std::pair{"memory", "memory"}, {"gpu-memory", "gpu_memory"}}) {
    const auto parse = [&](const std::string& text) {
      if (!text.ends_with('%')) return above_zero(parse_bytes(text));
      if (!capacity) refuse("a percentage has no meaning for a table; give an amount such as 4GiB");
      return above_zero(std::floor(parse_share(text) * capacity(names.second)));
    };
    if (const auto limit = parse_option(settings, names.first, parse)) {
      budget[names.second] = *limit;
    }
  }
  for (const auto& limit : settings.pairs("limit")) {
    budget[limit.first] = within(
        "--limit", [&] { return above_zero(parse_metric_limit(limit.first, limit.second)); });
  }
  if (budget.empty()) {
    refuse("there is no budget; give --time, --cpu-time, --memory, --gpu-memory or --limit");
  }
  return budget;
}

Sizes parse_sizes(const Settings& settings) {
  const auto size = [&](std::string_view name) { return parse_option(settings, name, parse_size); };
  const Size min = size("min").value_or(settings.has("sizes") ? 0 : 1);
  const auto max = size("max");
  const auto base = size("powers-of");
  const Size stride = size("multiple-of").value_or(1);
  if (stride == 0) refuse("--multiple-of must be 1 or more");
  if (base && *base < 2) refuse("--powers-of must be 2 or more");
  if (max && *max < min) refuse("--max {} is below the smallest size, {}", *max, min);
  const Strings kinds{"multiple-of", "powers-of", "sizes"};
  if (std::count_if(kinds.begin(), kinds.end(), [&](auto& kind) { return settings.has(kind); }) >
      1) {
    refuse("give only one of --multiple-of, --powers-of and --sizes");
  }
  std::vector<Size> listed;
  for (const std::string& item : settings.list("sizes")) {
    const Size n = within("--sizes", [&] { return parse_size(item); });
    if (n >= min && n <= max.value_or(kLargestSize)) listed.push_back(n);
  }
  try {
    if (settings.has("sizes")) return Sizes::list(listed);
    return base ? Sizes::powers(*base, min, max) : Sizes::range(min, max, stride);
  } catch (const std::invalid_argument&) {
    refuse("the size options leave no size to run; widen --min or --max");
  }
}

Strategy parse_strategy(const std::string& name) {
  if (name == "auto") return Strategy::automatic;
  if (name == "step") return Strategy::step;
  if (name == "bisect") return Strategy::bisect;
  refuse("'{}' is not one of auto, step and bisect", name);
}

int parse_runs(const std::string& text) {
  const Size runs = parse_size(text);
  if (runs % 2 == 0 || runs > 999) refuse("a majority needs an odd number of runs, up to 999");
  return static_cast<int>(runs);
}

}  // namespace

Problem parse_problem(const Settings& settings, const Capacity& capacity) {
  Problem problem{.budget = parse_budget(settings, capacity)};
  problem.sizes = parse_sizes(settings);
  problem.tolerance = parse_option(settings, "tolerance", parse_share).value_or(problem.tolerance);
  problem.runs = parse_option(settings, "runs", parse_runs).value_or(problem.runs);
  problem.strategy = parse_option(settings, "strategy", parse_strategy).value_or(problem.strategy);
  problem.start = parse_option(settings, "start", parse_size);
  return problem;
}

}  // namespace howbig
