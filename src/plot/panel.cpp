#include "plot/panel.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "plot/axes.hpp"
#include "plot/pen.hpp"

namespace howbig {
namespace {

std::string raised(const std::string& label) {
  const std::size_t e = label.find('e');
  if (e == label.npos) return label;
  return fmt::format("{}10^{{{}}}", label.starts_with("1e") ? "" : label.substr(0, e) + "×",
                     label.substr(e + 1));
}

double points_of_tick(const Tick& tick) {
  return points_of_text(replace_all(replace_all(raised(tick.label), "^{", ""), "}", ""));
}

// Digits are narrower than the text that points_of_text allows for.
double width_of_tick(const Tick& tick) { return 0.9 * points_of_tick(tick); }

// Every one, or every second or third, as the panel has room; if it can, from a power of ten.
std::vector<Tick> labelled_ticks(const Axis& axis, const TickRoom& room) {
  const auto is_round = [](const Tick& tick) {
    return tick.at == 0 || std::abs(std::remainder(std::log10(std::abs(tick.at)), 1)) < 1e-9;
  };
  const auto anchor =
      static_cast<std::size_t>(std::ranges::find_if(axis.ticks, is_round) - axis.ticks.begin());
  for (std::size_t stride = 1;; ++stride) {
    std::vector<Tick> kept;
    const bool is_anchored = anchor < axis.ticks.size() && axis.ticks.size() > 3;
    for (std::size_t i = is_anchored ? anchor % stride : 0; i < axis.ticks.size(); i += stride) {
      kept.push_back(axis.ticks[i]);
    }
    if (are_apart(axis, kept, room)) return kept;
  }
}

// gnuplot is given shares of the axes, so that it need know nothing of scales or of huge values.
class Panel {
 public:
  Panel(const Chart& chart, const Box& box, const Spot& sheet)
      : chart_(chart), box_(box), sheet_(sheet) {}

  std::string script(const Box& margins) {
    place();
    label(margins);
    if (chart_.strip) shade(*chart_.strip);
    for (const Path& guide : chart_.guides) {
      add(guide, fmt::format("lines lw 0.5 dt (3,3) lc {}", kInk));
    }
    for (const Curve& curve : chart_.curves) draw_lines(curve);
    for (const Curve& curve : chart_.curves) draw_points(curve);
    return fmt::format("{}plot {}\nunset label; unset arrow; unset object\n", setup_,
                       join(layers_, ", "));
  }

 private:
  double width() const { return box_.right - box_.left; }
  double height() const { return box_.bottom - box_.top; }
  std::string on_sheet(double x, double y) const {
    return fmt::format("screen {:.4f},{:.4f}", x / sheet_[0], 1 - y / sheet_[1]);
  }
  std::string shares(double x, double y, std::string_view between = " ") const {
    return fmt::format("{:.4f}{}{:.4f}", chart_.x.share(x), between, chart_.y.share(y));
  }

  void place() {
    setup_ += fmt::format(
        "set lmargin at screen {:.4f}; set rmargin at screen {:.4f}\n"
        "set tmargin at screen {:.4f}; set bmargin at screen {:.4f}\n",
        box_.left / sheet_[0], box_.right / sheet_[0], 1 - box_.top / sheet_[1],
        1 - box_.bottom / sheet_[1]);
    for (const auto& [name, axis] : {std::pair{'x', &chart_.x}, {'y', &chart_.y}}) {
      Strings ticks;
      for (const Tick& tick : axis->ticks) {
        ticks.push_back(fmt::format("'' {:.4f}", axis->share(tick.at)));
      }
      setup_ += fmt::format("set {}tics ({})\n", name, ticks.empty() ? "'' 2" : join(ticks, ","));
    }
  }

  void write(const std::string& text, double x, double y, std::string_view how) {
    setup_ += fmt::format("set label {} at {} {}\n", literal(text), on_sheet(x, y), how);
  }

  void label(const Box& margins) {
    const double centre = (box_.left + box_.right) / 2;
    const double across = width() + 2 * margins.right;
    write(shortened(chart_.title, across), centre, box_.top - 0.8 * kFontSize, "center noenhanced");
    if (margins.bottom >= margins_of(chart_).bottom) {
      write(shortened(chart_.x.label, across), centre, box_.bottom + 2.35 * kFontSize,
            "center noenhanced");
    }
    write(shortened(chart_.y.label, height() + 2 * kFontSize),
          box_.left - margins.left + 0.7 * kFontSize, (box_.top + box_.bottom) / 2,
          "center rotate by 90 noenhanced");
    for (const Tick& tick : x_ticks_) {
      const double x = box_.left + width() * chart_.x.share(tick.at);
      write(raised(tick.label), std::min(x, box_.right + margins.right - points_of_tick(tick) / 2),
            box_.bottom + kFontSize, "center enhanced");
    }
    for (const Tick& tick : y_ticks_) {
      write(raised(tick.label), box_.left - 3.5, box_.bottom - height() * chart_.y.share(tick.at),
            "right enhanced");
    }
  }

  void shade(const Strip& strip) {
    setup_ += fmt::format(
        "set object rectangle from 0,{0:.4f} to 1,{1:.4f} behind fc rgb '#eeeeee' fs solid "
        "noborder\n"
        "set label {2} at 0.02,{3:.4f} left noenhanced tc {4} font ',{5}'\n"
        "set arrow from 0,{0:.4f} to 1,{0:.4f} nohead lw 0.5 dt (3,3) lc {4} back\n",
        chart_.y.share(strip.edge), chart_.y.share(strip.end), literal(strip.label),
        chart_.y.share(strip.label_at), kInk, kFontSize - 0.5);
  }

  void add_layer(const std::string& rows, const std::string& style) {
    if (rows.empty()) return;
    setup_ += fmt::format("$layer{} << END\n{}END\n", layers_.size(), rows);
    layers_.push_back(fmt::format("$layer{} {}", layers_.size(), style));
  }

  void add(const Path& path, const std::string& style) {
    std::string rows;
    for (const auto& [x, y] : path) rows += shares(x, y) + "\n";
    add_layer(rows, "with " + style);
  }

  std::string extents(const std::vector<Extent>& all) const {
    std::string rows;
    for (const auto& [x, low, high] : all) {
      rows += fmt::format("{} {:.4f}\n", shares(x, low), chart_.y.share(high));
    }
    return rows;
  }

  void draw_lines(const Curve& curve) {
    add_layer(extents(curve.band),
              "using 1:2:3 with filledcurves fs transparent solid 0.16 noborder " +
                  colour_pen(curve.style));
    add_layer(extents(curve.intervals),
              "using 1:2:2:3 with yerrorbars ps 0 lw 0.6 " + colour_pen(curve.style));
    for (const Path& line : curve.lines) add(line, "lines " + line_pen(curve.style));
  }

  void draw_points(const Curve& curve) {
    constexpr double kArrow = 9;
    std::map<std::string, Path> by_pen;
    Path proofs;
    Path failures;
    for (const Point& point : curve.points) {
      if (point.mark == Mark::unseen) continue;
      by_pen[point.mark == Mark::faint ? faint_pen(curve.style) : point_pen(curve.style)].push_back(
          {point.x, point.y});
      if (point.is_proof) proofs.push_back({point.x, point.y});
      if (point.mark == Mark::failed) failures.push_back({point.x, point.y});
      const std::string place = shares(point.x, point.y, ",");
      if (point.mark == Mark::at_least) {
        setup_ += fmt::format("set arrow from {} rto 0,{:.4f} {} {}\n", place, kArrow / height(),
                              arrow_pen(), colour_pen(curve.style));
      }
      if (point.tag.empty()) continue;
      setup_ +=
          fmt::format("set label {} at {} right offset screen {:.4f},0 noenhanced font ',{}'\n",
                      literal(point.tag), place, -4.5 / sheet_[0], kFontSize - 1);
    }
    for (const auto& [pen, spots] : by_pen) add(spots, "points " + pen);
    add(proofs, "points " + overlay_pen("proof"));
    add(failures, "points " + overlay_pen("failed"));
  }

  const Chart& chart_;
  Box box_;
  Spot sheet_;
  std::vector<Tick> x_ticks_ =
      labelled_ticks(chart_.x, {.length = width(), .gap = 4, .width_of = width_of_tick});
  std::vector<Tick> y_ticks_ =
      labelled_ticks(chart_.y, {.length = height(), .gap = 1.15 * kFontSize});
  std::string setup_;
  Strings layers_;
};

}  // namespace

Box margins_of(const Chart& chart) {
  double ticks = 0;
  for (const Tick& tick : chart.y.ticks) ticks = std::max(ticks, points_of_tick(tick));
  return {1.4 * kFontSize + 0.92 * ticks + 4.5, chart.title.empty() ? 4 : 1.7 * kFontSize, 4,
          3.1 * kFontSize};
}

std::string panel_script(const Chart& chart, const Box& box, const Box& margins,
                         const Spot& sheet) {
  return Panel(chart, box, sheet).script(margins);
}

}  // namespace howbig
