#include <algorithm>
#include <cmath>
#include <set>

#include "order/units.hpp"
#include "plot/frame.hpp"
#include "report/charts.hpp"
#include "report/score.hpp"

namespace howbig {
namespace {

struct Attempts {
  Curve curve;
  std::size_t given = 0;
  std::size_t not_run = 0;

  void add(const Series& series, const std::string& subject, const Instance& instance) {
    ++given;
    not_run += instance.runs == 0 ? 1 : 0;
    const Reading* time = instance.reading(limited_time(series.budget));
    if (time == nullptr) return;
    const double seconds = time->median.value_or(time->least);
    curve.points.push_back(
        {.y = seconds,
         .mark = time->median ? Mark::plain : Mark::at_least,
         .says = fmt::format("{} {}: {}", series.model, subject, format_duration(seconds)),
         .link = series.link(subject)});
  }
};

// A tool that was given fewer instances, or did not run some, must not look as if it failed them.
Curve cactus_curve(Attempts attempts, bool given_alike) {
  constexpr std::size_t kMostMarks = 40;
  Curve curve = std::move(attempts.curve);
  if (curve.points.empty()) curve.remarks.emplace_back("solved none");
  if (!given_alike) curve.remarks.push_back("of " + std::to_string(attempts.given));
  if (attempts.not_run > 0) curve.remarks.push_back(std::to_string(attempts.not_run) + " not run");
  std::ranges::stable_sort(curve.points, {}, &Point::y);
  Path line;
  for (Point& point : curve.points) {
    point.x = static_cast<double>(line.size() + 1);
    line.push_back({point.x, point.y});
    const std::size_t from_the_end = curve.points.size() - line.size();
    const bool is_marked =
        attempts.given <= kMostMarks || (from_the_end % (attempts.given / 12)) == 0;
    if (point.mark == Mark::plain && !is_marked) point.mark = Mark::unseen;
  }
  if (line.size() > 1) curve.lines.push_back(std::move(line));
  return curve;
}

// A time that reads 0 has no place on a logarithmic axis, and stands with the least that does not.
void lift_zeros(std::vector<Attempts>& all) {
  double least = HUGE_VAL;
  for (const Attempts& attempts : all) {
    for (const Point& point : attempts.curve.points) {
      least = std::min(least, point.y > 0 ? point.y : least);
    }
  }
  if (std::isinf(least)) return;
  for (Attempts& attempts : all) {
    for (Point& point : attempts.curve.points) point.y = std::max(point.y, least);
  }
}

// Of files if there are any, or else of the fixed instances, or else of all the sizes.
std::vector<Attempts> attempts_of(const Figures& figures, std::set<Amounts>& budgets) {
  const auto any = [&](auto member) {
    return std::ranges::any_of(figures.series,
                               [&](const Series& series) { return !(series.*member).empty(); });
  };
  const bool of_files = any(&Series::files);
  const auto sizes = any(&Series::instances) ? &Series::instances : &Series::measured;
  std::vector<Attempts> all(figures.tools.size());
  for (const Series& series : figures.series) {
    if (of_files ? series.files.empty() : (series.*sizes).empty()) continue;
    Attempts& attempts = all[figures.place_of(series.tool)];
    if (attempts.given == 0) attempts.curve = {series.tool, figures.place_of(series.tool)};
    attempts.curve.add_remarks_of(blank_curve(figures, series));
    if (!series.budget.empty()) budgets.insert(series.budget);
    for (const auto& [file, instance] : series.files) attempts.add(series, file, instance);
    for (const auto& [n, instance] : series.*sizes) {
      attempts.add(series, std::to_string(n), instance);
    }
  }
  std::erase_if(all, [](const Attempts& attempts) { return attempts.given == 0; });
  return all;
}

}  // namespace

std::vector<Chart> cactus_charts(const Figures& figures) {
  std::set<Amounts> budgets;
  std::vector<Attempts> all = attempts_of(figures, budgets);
  if (std::ranges::all_of(all,
                          [](const Attempts& attempts) { return attempts.curve.points.empty(); })) {
    return {};
  }
  lift_zeros(all);
  const std::size_t given = all.front().given;
  const bool given_alike = std::ranges::count(all, given, &Attempts::given) == std::ssize(all);
  const Amounts budget = budgets.size() == 1 ? *budgets.begin() : Amounts();
  const std::string time = limited_time(budget);
  Chart chart{"",
              {given_alike ? fmt::format("instances solved, of {}", given) : "instances solved",
               false, true},
              {Quantity::name_in_words(time) + " for each (s)"}};
  for (Attempts& attempts : all) {
    const Curve& curve = chart.curves.emplace_back(cactus_curve(std::move(attempts), given_alike));
    if (std::ranges::contains(curve.points, Mark::at_least, &Point::mark)) {
      chart.explain(name_of(Mark::at_least), kBestRun);
    }
  }
  Framing framing{.keeps_x_scale = true};
  if (budget.contains(time)) {
    std::tie(framing.strip_label, framing.limit) =
        std::pair("over " + format_duration(budget.at(time)), budget.at(time));
  }
  frame(chart, framing);
  return {chart};
}

}  // namespace howbig
