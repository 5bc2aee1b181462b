// The options that the planner cares about: budget, sizes and effort.
#pragma once

#include <functional>

#include "base/error.hpp"
#include "howbig/search.hpp"
#include "order/options.hpp"

namespace howbig {

/// How much of "memory" or "gpu_memory" there is, for a budget such as 90%. If empty, such a
/// budget is refused.
using Capacity = std::function<double(std::string_view resource)>;

/// Everything but the hints. Throws UserError.
Problem parse_problem(const Settings& settings, const Capacity& capacity);

/// An option's value through `parse`, whose complaint then names the option.
template <class Parse>
auto parse_option(const Settings& settings, std::string_view name, Parse parse)
    -> std::optional<decltype(parse(std::string()))> {
  const auto text = settings.one(name);
  if (!text) return {};
  return within(fmt::format("--{}", name), [&] { return parse(*text); });
}

}  // namespace howbig
