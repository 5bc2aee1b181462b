#include "report/gnuplot.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/spawn.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostCharts = 60;

// In octal, since gnuplot would run what is between backticks, and expand macros and escapes.
std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    quoted += contains("\"\\`@$#", {&c, 1}) ? fmt::format("\\{:03o}", c) : std::string(1, c);
  }
  return quoted + "\"";
}

// For a title in which ^ raises: everything else that has a meaning there is escaped.
std::string key_title(const Curve& curve) {
  constexpr std::size_t kLongestName = 40;
  std::string title;
  std::size_t letters = 0;
  for (const char c : printable(curve.name)) {
    if ((c & 0xC0) != 0x80 && ++letters > kLongestName) {
      title += "…";
      break;
    }
    if (contains("^_@&~{}\\", {&c, 1})) title += '\\';
    title += c;
  }
  title += curve.remark();
  if (!curve.formula.empty()) {
    title += ", " + with_margin(replace_all(curve.formula, "^", "^{") + "}", curve.margin);
  }
  return literal(title);
}

class Panel {
 public:
  explicit Panel(const Chart& chart) : chart_(chart) {
    for (const Curve& curve : chart.curves) {
      const std::string colour =
          fmt::format("lc rgb '{}'", kColours.at(curve.style % kColours.size()));
      constexpr std::array kSolidMarks{7, 5, 9, 13, 11, 15};
      const int mark = kSolidMarks.at(curve.style % kSolidMarks.size());
      add(curve.fitted, fmt::format("with lines lw 1.3 {} notitle", colour), false);
      for (const auto& [x, low, high] : curve.intervals) {
        add({{x, low}, {x, high}}, fmt::format("with linespoints pt 1 ps 0.3 {} notitle", colour));
      }
      add(curve.passes,
          fmt::format("with {} pt {} ps 0.65 {} title {}", chart.joined ? "linespoints" : "points",
                      mark, colour, key_title(curve)));
      // Each solid mark follows its hollow twin.
      add(curve.rare_passes,
          fmt::format("with points pt {} ps 0.65 {} {}", mark - 1, colour,
                      curve.passes.empty() ? "title " + key_title(curve) : "notitle"));
      const bool named = !curve.passes.empty() || !curve.rare_passes.empty();
      add(curve.overruns, fmt::format("with points pt 2 ps 0.8 lw 1.8 {} {}", colour,
                                      named ? "notitle" : "title " + key_title(curve)));
    }
    explain(&Curve::rare_passes, "pt 6 ps 0.65", chart.hollow_means);
    explain(&Curve::overruns, "pt 2 ps 0.8 lw 1.8", chart.diagonal ? "not solved" : "over budget");
    if (!chart.diagonal) return;
    x_ = y_ = {std::min(x_[0], y_[0]), std::max(x_[1], y_[1])};
    add({{x_[0], x_[0]}, {x_[1], x_[1]}}, "with lines dt 2 lc rgb '#555555' notitle");
  }

  std::string script() const {
    const std::string labels =
        fmt::format(R"(
set title {} noenhanced offset 0,-0.6
set xlabel {} noenhanced offset 0,0.5
set ylabel {} noenhanced offset 0.3,0
)",
                    literal(chart_.title), literal(chart_.x_label), literal(chart_.y_label));
    return labels + x_axis() + y_axis() + "plot " + join(layers_, ", ") + "\n" + data_;
  }

 private:
  void explain(Points Curve::*points, std::string_view mark, std::string_view meaning) {
    if (std::any_of(chart_.curves.begin(), chart_.curves.end(),
                    [&](const Curve& curve) { return !(curve.*points).empty(); })) {
      layers_.push_back(
          fmt::format("keyentry with points {} lc rgb '#555555' title '{}'", mark, meaning));
    }
  }

  std::string x_axis() const {
    if (chart_.log_x) {
      const double margin = std::pow(std::max(x_[1] / x_[0], 2.0), 0.04);
      return fmt::format(R"(
set logscale x
set xtics autofreq
set format x '{}'
set xrange [{:e}:{:e}]
)",
                         x_[1] < 1e5 ? "%g" : "10^{%T}", x_[0] / margin, x_[1] * margin);
    }
    const double margin = std::max(0.04 * (x_[1] - x_[0]), chart_.whole_x ? 0.3 : 1e-12);
    return fmt::format(R"(
unset logscale x
set xtics {:e}
set format x '%.10g'
set xrange [{:e}:{:e}]
)",
                       tick(), x_[0] - margin, x_[1] + margin);
  }

  std::string y_axis() const {
    const double top = chart_.log_y
                           ? std::max({2 * y_[1], 2 * chart_.budget.value_or(0), 12 * y_[0]})
                           : 1.4 * y_[1] + 1;
    std::string out = fmt::format(R"(
set yrange [{:e}:{:e}]
{}set logscale y
unset arrow
unset label
set key at graph 0.02, graph 0.97
)",
                                  chart_.log_y ? y_[0] / 1.6 : 0, top, chart_.log_y ? "" : "un");
    if (!chart_.budget) return out;
    out += fmt::format(R"(
set arrow from graph 0, first {0:e} to graph 1, first {0:e} nohead dt 2 lc rgb '#555555' back
set label 'budget' at graph 0.03, first {0:e} offset 0,0.45 tc rgb '#555555' font ',8'
)",
                       *chart_.budget);
    if (*chart_.budget < top / 4) return out;
    // The key sits above the flat start of the curves, and below the budget's line.
    return out + fmt::format("set key at graph 0.02, first {:e}\n",
                             *chart_.budget / std::pow(top / y_[0], 0.03));
  }

  // Sizes are whole, so their ticks are too.
  double tick() const {
    const double rough =
        std::max((x_[1] - x_[0]) / (x_[1] < 1e4 ? 7 : 4), chart_.whole_x ? 1.0 : 1e-12);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    for (const double step : {1, 2, 5}) {
      if (step * decade >= rough) return step * decade;
    }
    return 10 * decade;
  }

  void add(const Points& points, const std::string& style, bool sets_range = true) {
    if (points.empty()) return;
    layers_.push_back("'-' " + style);
    for (const auto& [x, y] : points) {
      data_ += fmt::format("{:.9g} {:.6g}\n", x, y);
      if (!sets_range) continue;
      x_ = {std::min(x_[0], x), std::max(x_[1], x)};
      y_ = {std::min(y_[0], y), std::max(y_[1], y)};
    }
    data_ += "e\n";
  }

  const Chart& chart_;
  Strings layers_;
  std::string data_;
  std::array<double, 2> x_{HUGE_VAL, -HUGE_VAL};
  std::array<double, 2> y_{HUGE_VAL, 0};
};

// The same record gives the same bytes. The date is overwritten in place, to keep every offset.
void remove_date(std::string& pdf) {
  const std::size_t from = pdf.rfind("/CreationDate (");
  if (from == pdf.npos) return;
  const std::size_t length = pdf.find(')', from) + 1 - from;
  pdf.replace(from, length, length, ' ');
}

}  // namespace

void plot(const std::vector<Chart>& charts, const fs::path& file) {
  const std::string kind = lower(file.extension().native());
  if (kind != ".svg" && kind != ".pdf") {
    refuse("{}: a plot's name must end in .svg or .pdf", file.string());
  }
  if (charts.empty()) {
    refuse("there is nothing to plot yet: no run has measured time, memory or a limited resource");
  }
  if (charts.size() > kMostCharts) {
    refuse("{} plots do not fit one figure; choose models with --only", charts.size());
  }
  if (!find_program("gnuplot")) refuse("plots need gnuplot on the PATH; install gnuplot-nox");

  const std::size_t columns = std::min<std::size_t>(charts.size(), 2);
  const std::size_t rows = (charts.size() + 1) / 2;
  std::string script =
      kind == ".pdf"
          ? fmt::format("set terminal pdfcairo size {}in,{}in font 'sans,10' pointscale 0.8\n",
                        3.5 * static_cast<double>(columns), 2.6 * static_cast<double>(rows))
          : fmt::format("set terminal svg size {},{} font 'sans-serif,12' background rgb 'white'\n",
                        440 * columns, 320 * rows);
  script += fmt::format(R"(
set encoding utf8
set multiplot layout {},{}
set format y '%g'
set border 3 lc rgb '#333333'
set tics nomirror out scale 0.6,0.3
set grid lt 1 lc rgb '#e6e6e6'
set key left top Left reverse samplen 1 spacing 1.2
)",
                        rows, columns);
  for (const Chart& chart : charts) script += Panel(chart).script();
  script += "unset multiplot\n";

  Captured drawn = capture({.command = {"gnuplot", "--default-settings", "/dev/stdin"},
                            .environment = {{"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}}},
                           120, script);
  if (!drawn.succeeded) refuse("gnuplot (5.2.6 or later is needed) failed: {}", trim(drawn.err));
  if (kind == ".pdf") remove_date(drawn.out);
  write_file(file, drawn.out);
}

}  // namespace howbig
