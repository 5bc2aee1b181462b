#include "plot/frame.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "plot/axes.hpp"

namespace howbig {
namespace {

// All as shares of an axis.
constexpr double kMargin = 0.05;
constexpr double kLane = 0.11;
constexpr double kMarkWidth = 0.07;
constexpr double kLetterWidth = 0.08;

std::vector<Point*> points_of(Chart& chart, bool in_strip) {
  std::vector<Point*> points;
  for (Curve& curve : chart.curves) {
    for (Point& point : curve.points) {
      if (point.is_in_strip() == in_strip) points.push_back(&point);
    }
  }
  return points;
}

void append(std::vector<double>& values, const std::vector<Point*>& points,
            double Point::* member) {
  for (const Point* point : points) values.push_back(point->*member);
}

// An overrun far beyond all else stands at the edge with its size, and squashes nothing.
void frame_across(Chart& chart, const Framing& framing) {
  constexpr double kWild = 3;
  constexpr double kEdge = 1.3;
  std::vector<double> values;
  append(values, points_of(chart, false), &Point::x);
  const std::vector<Point*> in_strip = points_of(chart, true);
  const bool has_body = !framing.keeps_every_x && values.size() > 2 &&
                        std::ranges::min(values) < std::ranges::max(values);
  if (!has_body) append(values, in_strip, &Point::x);
  if (!framing.keeps_x_scale) choose_scale(chart.x, values);
  if (std::ranges::any_of(in_strip, [](const Point* point) { return point->x <= 0; })) {
    chart.x.is_log = false;
  }
  span(chart.x, values, 0);
  std::vector<Point*> wild;
  for (Point* point : in_strip) {  // NOLINT(misc-const-correctness): `wild` changes it.
    if (chart.x.share(point->x) > kWild) {
      wild.push_back(point);
    } else {
      values.push_back(point->x);
    }
  }
  span(chart.x, values, kMargin);
  add_ticks(chart.x, true);
  if (wild.empty()) return;
  chart.x.scale_end = chart.x.high;
  for (Point* point : wild) {
    point->tag += fmt::format("{}{} →", point->tag.empty() ? "" : " ", tick_label(point->x));
    point->x = chart.x.at(kEdge);
  }
  chart.x.high = chart.x.at(kEdge + kMargin);
}

// Each takes the first lane in which it hides nothing. Returns how many there are.
std::size_t assign_lanes(const std::vector<Point*>& points, const Axis& across, double label_width,
                         std::size_t most) {
  std::vector<double> ends{label_width};
  for (Point* point : points) {
    const double at = across.share(point->x);
    const double from =
        at - kMarkWidth - kLetterWidth * static_cast<double>(code_points(point->tag).size());
    auto lane = std::ranges::find_if(ends, [&](double end) { return end <= from; });
    if (lane == ends.end()) {
      lane = ends.size() < most ? ends.emplace(ends.end()) : std::ranges::min_element(ends);
    }
    *lane = at;
    point->y = static_cast<double>(lane - ends.begin());
  }
  return ends.size();
}

void add_strip(Chart& chart, const Framing& framing, std::vector<Point*> points, double edge) {
  std::ranges::stable_sort(points, {}, &Point::x);
  const double label_width = 0.5 * kLetterWidth * static_cast<double>(framing.strip_label.size());
  const auto lanes = static_cast<double>(assign_lanes(
      points, chart.x, label_width, std::max<std::size_t>(4, chart.curves.size() + 1)));
  const double lane = (framing.strip_is_below ? -kLane : kLane) * (1 + std::min(lanes, 4.0) / 30);
  const auto height = [&, from = chart.y.share(edge)](double count) {
    return chart.y.at(from + count * lane);
  };
  for (Point* point : points) point->y = height(point->y + 0.85);
  chart.strip = {framing.strip_label, edge, height(lanes + 0.5), height(0.85)};
  (framing.strip_is_below ? chart.y.low : chart.y.high) = chart.strip->end;
}

std::vector<double> heights_of(Chart& chart) {
  std::vector<double> heights;
  append(heights, points_of(chart, false), &Point::y);
  for (const Curve& curve : chart.curves) {
    for (const auto& [x, low, high] : curve.intervals) heights.insert(heights.end(), {low, high});
  }
  return heights;
}

}  // namespace

void frame(Chart& chart, const Framing& framing) {
  constexpr double kNearLimit = 10;
  constexpr double kLeastRatio = 12;
  const std::vector<Point*> in_strip = points_of(chart, true);
  frame_across(chart, framing);
  std::vector<double> heights = heights_of(chart);
  const bool has_heights = !heights.empty();
  const double top = has_heights ? std::ranges::max(heights) : 0;
  const bool shows_limit =
      framing.limit >= top && (framing.is_overrun || *framing.limit < kNearLimit * top);
  if (shows_limit || !has_heights) heights.push_back(framing.limit.value_or(1));
  const auto [least, most] = std::ranges::minmax(heights);
  chart.y.is_log = least > 0 && most > kLeastRatio * least;
  const bool from_zero = !chart.y.is_log && framing.starts_at_zero && least >= 0;
  if (from_zero) heights.push_back(0);
  span(chart.y, heights, kMargin);
  if (from_zero) chart.y.low = 0;
  if (shows_limit) chart.y.high = most;
  if (has_heights || shows_limit) add_ticks(chart.y, false);
  if (shows_limit || !in_strip.empty()) {
    add_strip(chart, framing, in_strip, framing.strip_is_below ? chart.y.low : chart.y.high);
  }
}

}  // namespace howbig
