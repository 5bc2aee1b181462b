#include "plot/axes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "typeset/digits.hpp"

namespace howbig {
namespace {

std::size_t places_apart(Axis axis, const std::vector<double>& values) {
  constexpr double kPlaces = 24;
  span(axis, values, 0);
  std::set<double> taken;
  for (const double value : values) taken.insert(std::floor(kPlaces * axis.share(value)));
  return taken.size();
}

// From a decimal, so that the label is as short as the value is round.
double times_ten_to(double digits, int power) {
  return *to_number(fmt::format("{:.0f}e{}", digits, power));
}

// If three digits say it exactly.
std::optional<std::string> with_exponent(double value) {
  const int power = leading_place(value * (1 + 1e-12));
  std::string brief = fmt::format("{:.3g}e{}", value / times_ten_to(1, power), power);
  return to_number(brief) == value ? std::optional(brief) : std::nullopt;
}

using Ladder = std::vector<double>;

// Ever finer sets of ticks.
std::vector<Ladder> even_ladders(const Axis& axis) {
  std::vector<Ladder> ladders;
  const int top = leading_place(axis.high - axis.low);
  for (int power = top; power >= (axis.is_whole ? std::max(top - 1, 0) : top - 1); --power) {
    for (const double digit : {5, 2, 1}) {
      const double step = times_ten_to(digit, power);
      const double first = std::ceil(axis.low / step);
      Ladder& ladder = ladders.emplace_back();
      for (int i = 0; i <= (axis.high - axis.low) / step; ++i) {
        ladder.push_back(times_ten_to((first + i) * digit, power) + 0.0);
      }
    }
  }
  return ladders;
}

std::vector<Ladder> logarithmic_ladders(const Axis& axis) {
  std::vector<Ladder> ladders;
  const auto add = [&](int stride, const Ladder& digits) {
    Ladder& ladder = ladders.emplace_back();
    for (int power = leading_place(axis.low); power <= leading_place(axis.high); ++power) {
      if (power % stride != 0) continue;
      for (const double digit : digits) ladder.push_back(times_ten_to(digit, power));
    }
  };
  for (const int stride : {100, 50, 20, 10, 6, 4, 3, 2, 1}) add(stride, {1});
  add(1, {1, 3});
  add(1, {1, 2, 5});
  return ladders;
}

std::vector<Tick> labelled(const Axis& axis, const Ladder& ladder) {
  std::vector<Tick> ticks;
  for (const double value : ladder) {
    if (value >= axis.low && value <= axis.high) ticks.push_back({value, tick_label(value)});
  }
  // If one needs an exponent, so do all that are far from 1.
  if (std::ranges::any_of(ticks, [](const Tick& tick) { return tick.label.contains("e"); })) {
    for (Tick& tick : ticks) {
      const double size = std::abs(tick.at);
      if (size >= 100 || (size > 0 && size < 0.1)) {
        tick.label = with_exponent(tick.at).value_or(tick.label);
      }
    }
  }
  return ticks;
}

// On a small panel, as the real one is not yet known. Its room is in letters across, or lines down.
bool is_legible(const Axis& axis, const std::vector<Tick>& ticks, bool is_across) {
  constexpr TickRoom kAcross{.length = 26, .gap = 1.2, .width_of = [](const Tick& tick) {
                               return static_cast<double>(tick.label.size());
                             }};
  constexpr TickRoom kDown{.length = 7.5, .gap = 1};
  return are_apart(axis, ticks, is_across ? kAcross : kDown);
}

}  // namespace

std::string tick_label(double value) {
  std::string plain = fmt::format("{}", value);
  if (value == std::floor(value)) plain = fmt::format("{:.0f}", value);
  const double size = std::abs(value);
  const bool is_near_one = size == 0 || (size >= 1e-3 && size < 1e5);
  return is_near_one ? plain : with_exponent(value).value_or(plain);
}

void choose_scale(Axis& axis, const std::vector<double>& values) {
  constexpr double kFarMore = 1.7;
  constexpr double kLeastRatio = 8;
  const auto [least, most] = std::ranges::minmax(values);
  if (least <= 0 || most < kLeastRatio * least) {
    axis.is_log = false;
    return;
  }
  Axis other = axis;
  other.is_log = !axis.is_log;
  if (static_cast<double>(places_apart(other, values)) >
      kFarMore * static_cast<double>(places_apart(axis, values))) {
    axis = other;
  }
}

void span(Axis& axis, const std::vector<double>& values, double margin) {
  auto [least, most] = std::ranges::minmax(values);
  if (most - least <= 1e-14 * std::abs(most)) {
    const double room = std::max(std::abs(most) / 10, axis.is_whole || most == 0 ? 1.0 : 0.0);
    least = axis.is_log ? least / 2 : least - room;
    most = axis.is_log ? most * 2 : most + room;
  }
  const Axis tight{.is_log = axis.is_log, .low = least, .high = most};
  axis.low = tight.at(-margin);
  axis.high = tight.at(1 + margin);
}

bool are_apart(const Axis& axis, const std::vector<Tick>& ticks, const TickRoom& room) {
  const auto collide = [&](const Tick& one, const Tick& next) {
    const double labels = room.width_of != nullptr ? room.width_of(one) + room.width_of(next) : 0;
    return room.length * (axis.share(next.at) - axis.share(one.at)) < labels / 2 + room.gap;
  };
  return std::ranges::adjacent_find(ticks, collide) == ticks.end();
}

void try_ticks(Axis& axis, const std::vector<double>& values) {
  if (auto ticks = labelled(axis, values); is_legible(axis, ticks, true)) {
    axis.ticks = std::move(ticks);
  }
}

void add_ticks(Axis& axis, bool is_across) {
  constexpr std::size_t kEnough = 3;
  axis.ticks.clear();
  const auto try_each = [&](const std::vector<Ladder>& ladders) {
    for (const Ladder& ladder : ladders) {
      std::vector<Tick> ticks = labelled(axis, ladder);
      const bool is_finer = ticks.size() > axis.ticks.size();
      if (is_finer && (axis.ticks.size() < 2 || is_legible(axis, ticks, is_across))) {
        axis.ticks = std::move(ticks);
      }
    }
  };
  if (axis.is_log) try_each(logarithmic_ladders(axis));
  if (axis.ticks.size() < kEnough && (!axis.is_log || axis.high < 20 * axis.low)) {
    try_each(even_ladders(axis));
  }
}

}  // namespace howbig
