#include <algorithm>
#include <cmath>
#include <set>

#include "order/units.hpp"
#include "plot/frame.hpp"
#include "report/charts.hpp"
#include "report/clouds.hpp"

namespace howbig {
namespace {

using Model = std::vector<const Series*>;

struct Range {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;

  bool is_empty() const { return least > most; }
};

Range range_of(const Model& model, const std::string& name) {
  Range range;
  const auto add = [&](double amount) {
    range = {std::min(range.least, amount), std::max(range.most, amount)};
  };
  for (const Series* series : model) {
    for (const auto& [n, instance] : series->measured) {
      if (const Reading* reading = instance.reading(name)) {
        add(reading->median.value_or(reading->least));
      }
    }
    for (const Trial& draw : series->draws) {
      if (draw.fit == Fit::fits && draw.used.contains(name)) add(draw.used.at(name));
    }
  }
  return range;
}

// It stopped a run, came near its limit, or is time or memory and grew much.
bool matters(const Model& model, const std::string& name) {
  constexpr double kNear = 0.1;
  constexpr double kMuch = 4;
  const Range range = range_of(model, name);
  for (const Series* series : model) {
    if (!series->budget.contains(name)) continue;
    const auto ran_out = [&](const auto& size) { return size.second.limited_by == name; };
    if (range.most >= kNear * series->budget.at(name) ||
        std::ranges::any_of(series->measured, ran_out)) {
      return true;
    }
  }
  const bool has_stand_in =
      name == resource::kTime && model.front()->budget.contains(resource::kCpu);
  return !range.is_empty() && !has_stand_in && range.most > kMuch * range.least;
}

Strings resources_of(const Model& model, const ColumnChoice& columns) {
  Strings chosen = columns.measured();
  std::erase_if(chosen, [&](const std::string& name) { return range_of(model, name).is_empty(); });
  if (!chosen.empty()) return chosen;
  Strings all{resource::kTime, resource::kMemory};
  for (const Series* series : model) {
    for (const auto& [name, limit] : series->budget) add_once(all, name);
  }
  std::ranges::copy_if(all, std::back_inserter(chosen),
                       [&](const std::string& name) { return matters(model, name); });
  if (!chosen.empty()) return chosen;
  const auto measured = std::ranges::find_if(
      all, [&](const std::string& name) { return !range_of(model, name).is_empty(); });
  return {measured != all.end() ? *measured : all.front()};
}

std::optional<double> common_limit(const Model& model, const std::string& name) {
  std::optional<double> common;
  for (const Series* series : model) {
    if (series->budget.empty()) continue;
    const auto limit = series->budget.find(name);
    if (limit == series->budget.end() || limit->second != common.value_or(limit->second)) return {};
    common = limit->second;
  }
  return common;
}

// A polynomial is straight on a logarithmic axis, and an exponential on a linear one.
bool suits_log_axis(const Model& model) {
  return std::ranges::none_of(model, [](const Series* series) {
    const auto is_exponential = [](const auto& growth) {
      return growth.second.law == Growth::Law::exponential;
    };
    constexpr Size kFewSizes = 50;
    constexpr Size kFewRandomSizes = 1000;  // These have no law to tell by.
    const Size few = series->draws.empty() ? kFewSizes : kFewRandomSizes;
    return std::ranges::any_of(series->growth, is_exponential) ||
           (!series->measured.empty() && series->measured.rbegin()->first <= few);
  });
}

Pairs::value_type tag_of_overrun(const std::string& cause, bool is_memout) {
  if (is_memout || is_bytes(cause)) return {"M", "M: out of memory"};
  if (cause == resource::kTime || cause == resource::kCpu) return {"T", "T: out of time"};
  return {"L", "L: another limit"};
}

class GrowthChart {
 public:
  GrowthChart(const Model& model, const Strings& shown, const std::string& name)
      : model_(model),
        shown_(shown),
        limit_(common_limit(model, name)),
        quantity_(name, range_of(model, name).most),
        chart_{model.front()->model, {"size n", suits_log_axis(model), true}, {quantity_.title()}} {
  }

  std::optional<Chart> make(const Figures& figures) && {
    for (const Series* series : model_) {
      Curve& curve = chart_.curves.emplace_back(blank_curve(figures, *series));
      series->draws.empty() ? add_sizes(curve, *series) : add_draws(curve, *series);
    }
    if (std::ranges::all_of(chart_.curves,
                            [](const Curve& curve) { return curve.points.empty(); })) {
      return {};
    }
    frame(chart_, {.strip_label = strip_label(),
                   .limit = limit_ ? std::optional(*limit_ / quantity_.unit.size) : std::nullopt,
                   .is_overrun = has_overruns_});
    for (std::size_t i = 0; i < model_.size(); ++i) add_line(chart_.curves[i], *model_[i]);
    return std::move(chart_);
  }

 private:
  std::string strip_label() const {
    if (has_failures_) return "did not pass";
    if (has_other_overruns_ || (has_overruns_ && !limit_)) return "over budget";
    if (!limit_) return "";
    return "over " + format_amount(quantity_.name, *limit_);
  }

  static Point& add_point(Curve& curve, const Series& series, Size n, Mark mark,
                          const std::string& says) {
    return curve.points.emplace_back(Point{.x = static_cast<double>(n),
                                           .mark = mark,
                                           .says = fmt::format("n={}: {}", n, says),
                                           .link = series.link(std::to_string(n))});
  }

  void add_pass(Curve& curve, const Series& series, Size n, Mark mark, double amount) {
    const std::string says = format_amount(quantity_.name, amount);
    add_point(curve, series, n, mark, mark == Mark::at_least ? says + " at best" : says).y =
        amount / quantity_.unit.size;
    if (mark == Mark::at_least) chart_.explain(name_of(mark), kBestRun);
  }

  // An overrun is on the chart of its resource. If that has none, it is on the first.
  void add_miss(Curve& curve, const Series& series, Size n, Fit fit, const std::string& cause,
                bool is_memout) {
    const auto is_shown = [&](const std::string& name) {
      return std::ranges::contains(shown_, name);
    };
    const bool is_own = is_shown(cause) && series.budget.contains(cause);
    std::string home = is_own ? cause : shown_.front();
    if (!is_own && is_memout && cause != resource::kGpuMemory && is_shown(resource::kMemory)) {
      home = resource::kMemory;
    }
    if (fit == Fit::failed) {
      // Of several in a row, the first says it all.
      if (!curve.points.empty() && curve.points.back().mark == Mark::failed) return;
      add_point(curve, series, n, Mark::failed, "failed");
      const auto has_collapsed = [](const Series* one) {
        return std::ranges::any_of(one->measured,
                                   [](const auto& size) { return size.second.is(Gap::collapsed); });
      };
      chart_.explain(name_of(Mark::failed),
                     std::ranges::any_of(model_, has_collapsed) ? "failed or collapsed" : "failed");
      has_failures_ = true;
    } else if (home == quantity_.name) {
      Point& point =
          add_point(curve, series, n, Mark::over, is_memout ? "out of memory" : "over budget");
      (is_own ? has_overruns_ : has_other_overruns_) = true;
      if (is_own) return;
      const auto [tag, meaning] = tag_of_overrun(cause, is_memout);
      chart_.explain(point.tag = tag, meaning);
    }
  }

  void add_sizes(Curve& curve, const Series& series) {
    for (const auto& [n, instance] : series.measured) {
      const std::size_t before = curve.points.size();
      if (instance.fit != Fit::fits) {
        add_miss(curve, series, n, *instance.fit, instance.limited_by,
                 instance.is(Outcome::memout));
      } else if (const Reading* reading = instance.reading(quantity_.name)) {
        add_pass(curve, series, n, reading->median ? Mark::plain : Mark::at_least,
                 reading->median.value_or(reading->least));
      }
      const bool is_proof = series.limit && series.limit->is<verdict::Found>() &&
                            (n == series.limit->largest || n == series.limit->over);
      if (!is_proof || curve.points.size() == before) continue;
      curve.points.back().is_proof = true;
      chart_.explain("proof", "proof");
    }
  }

  void add_draws(Curve& curve, const Series& series) {
    Path runs;
    std::set<std::pair<Size, Fit>> misses;
    double ceiling = limit_.value_or(0) / quantity_.unit.size;
    for (const Trial& draw : series.draws) {
      const auto n = static_cast<double>(draw.n);
      if (draw.fit == Fit::over) runs.push_back({n, HUGE_VAL});
      if (draw.fit != Fit::fits) {
        if (misses.emplace(draw.n, draw.fit).second) {
          add_miss(curve, series, draw.n, draw.fit, draw.limited_by, is_bytes(draw.limited_by));
        }
      } else if (draw.used.contains(quantity_.name)) {
        add_pass(curve, series, draw.n, Mark::faint, draw.used.at(quantity_.name));
        runs.push_back({n, curve.points.back().y});
        ceiling = std::max(ceiling, curve.points.back().y);
      }
    }
    summarise_cloud(curve, std::move(runs), ceiling);
    if (!curve.band.empty()) chart_.explain("band", "lines: medians; bands: the middle half");
  }

  // Its law if it has one, or else straight from size to size.
  void add_line(Curve& curve, const Series& series) const {
    constexpr int kSteps = 40;
    const auto growth = series.growth.find(quantity_.name);
    Path passes;
    for (const Point& point : curve.points) {
      if (point.mark == Mark::plain) passes.push_back({point.x, point.y});
    }
    if (passes.size() < 2) return;
    if (growth == series.growth.end()) return curve.lines.push_back(std::move(passes));
    curve.formula = growth->second.formula();
    curve.margin = growth->second.margin();
    const double top = chart_.strip ? chart_.strip->edge : chart_.y.high;
    Path line;
    for (int step = 0; step <= kSteps; ++step) {
      const double n =
          chart_.x.at(std::lerp(chart_.x.share(passes.front()[0]), chart_.x.share(passes.back()[0]),
                                static_cast<double>(step) / kSteps));
      const double cost = growth->second.at(n) / quantity_.unit.size;
      if (cost >= chart_.y.low && cost <= top) line.push_back({n, cost});
    }
    if (line.size() > 1) curve.lines.push_back(std::move(line));
  }

  const Model& model_;
  const Strings& shown_;
  std::optional<double> limit_;
  Quantity quantity_;
  Chart chart_;
  bool has_overruns_ = false;
  bool has_other_overruns_ = false;
  bool has_failures_ = false;
};

}  // namespace

std::vector<Chart> growth_charts(const Figures& figures, const Model& model,
                                 const ColumnChoice& columns) {
  std::vector<Chart> charts;
  const Strings shown = resources_of(model, columns);
  for (const std::string& name : shown) {
    if (auto chart = GrowthChart(model, shown, name).make(figures)) {
      charts.push_back(std::move(*chart));
    }
  }
  return charts;
}

}  // namespace howbig
