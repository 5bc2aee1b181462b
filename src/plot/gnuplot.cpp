#include "plot/gnuplot.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/spawn.hpp"
#include "plot/key.hpp"
#include "plot/panel.hpp"
#include "plot/pen.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostCharts = 60;

bool share_label(const std::vector<Chart>& charts, Axis Chart::* axis) {
  return std::ranges::all_of(charts, [&](const Chart& chart) {
    return (chart.*axis).label == (charts.front().*axis).label;
  });
}

// Two keep a model's time and memory together.
std::size_t columns_for(const std::vector<Chart>& charts, Width width) {
  const std::size_t count = charts.size();
  if (width == Width::column) return count > 3 ? 2 : 1;
  if (count <= 3) return count;
  return count > 12 || (count > 4 && share_label(charts, &Chart::y)) ? 3 : 2;
}

std::size_t parts_for(std::size_t count, std::size_t each) { return (count + each - 1) / each; }

// Panels in rows below the key. They flatten so that the figure and a caption fit a page, and where
// that is not enough they are dealt evenly to pages of one size.
class Sheet {
 public:
  Sheet(const std::vector<Chart>& charts, Width width, bool has_pages)
      : charts_(charts), columns_(columns_for(charts, width)), key_(charts, points_across(width)) {
    constexpr double kTallest = 500;
    constexpr double kPage = 535;
    constexpr double kFlattest = 55;
    constexpr double kHighest = 150;
    for (const Chart& chart : charts) {
      const Box own = margins_of(chart);
      margins_ = {std::max(margins_.left, own.left), std::max(margins_.top, own.top), own.right,
                  own.bottom};
    }
    // A label that all have is said only where no panel is below.
    saved_ = share_label(charts, &Chart::x) ? 1.3 * kFontSize : 0;
    margins_.bottom -= saved_;
    const double outside = margins_.top + margins_.bottom;
    const double most_rows = (kPage - key_.height() - saved_) / (outside + kFlattest);
    const std::size_t all_rows = parts_for(charts.size(), columns_);
    const std::size_t pages =
        has_pages ? parts_for(all_rows, static_cast<std::size_t>(std::max(most_rows, 1.0))) : 1;
    per_page_ = columns_ * parts_for(all_rows, pages);
    const auto rows = static_cast<double>(parts_for(all_rows, pages));
    cell_[0] = points_across(width) / static_cast<double>(columns_);
    const double across = cell_[0] - margins_.left - margins_.right;
    const bool has_square = std::ranges::any_of(charts, &Chart::is_square);
    const double wanted = std::min(has_square ? across : 48 + 0.36 * across, kHighest);
    cell_[1] = outside +
               std::max(kFlattest, std::min(wanted, (kTallest - key_.height()) / rows - outside));
    size_ = {points_across(width), std::ceil(key_.height() + rows * cell_[1] + saved_)};
  }

  const Spot& size() const { return size_; }

  std::size_t pages() const { return parts_for(charts_.size(), per_page_); }

  std::string script() const {
    std::string out;
    for (std::size_t first = 0; first < charts_.size(); first += per_page_) {
      out += fmt::format("set multiplot\n{}unset multiplot\n",
                         page(first, std::min(first + per_page_, charts_.size())));
    }
    return out;
  }

 private:
  std::string page(std::size_t first, std::size_t end) const {
    std::string out = key_.script(size_[1]);
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t row = (i - first) / columns_;
      const double left = cell_[0] * static_cast<double>(i % columns_);
      const double top = key_.height() + cell_[1] * static_cast<double>(row);
      Box box{left + margins_.left, top + margins_.top, left + cell_[0] - margins_.right,
              top + cell_[1] - margins_.bottom};
      Box margins = margins_of(charts_[i]);
      if (const double spare = (box.right - box.left - (box.bottom - box.top)) / 2;
          charts_[i].is_square) {
        box.left += spare;
        box.right -= spare;
        margins.right += spare;
      }
      if (i + columns_ < end) margins.bottom = margins_.bottom;
      out += panel_script(charts_[i], box, margins, size_);
    }
    return out;
  }

  const std::vector<Chart>& charts_;
  std::size_t columns_;
  std::size_t per_page_ = 0;
  Key key_;
  Box margins_{};
  double saved_ = 0;
  Spot cell_{};
  Spot size_{};
};

// Both draw the same figure. SVG is for screens, and so has two pixels to the point.
std::string terminal(bool is_pdf, const Spot& size) {
  if (is_pdf) {
    return fmt::format(
        "set terminal pdfcairo size {:.4f}in,{:.4f}in font 'Helvetica,{}' fontscale 0.75 "
        "pointscale 0.44 dashlength 0.7\n",
        size[0] / 72, size[1] / 72, kFontSize);
  }
  return fmt::format(
      "set terminal svg size {},{} font 'Helvetica,{}' fontscale 2 linewidth 1.1 dashlength 1.4 "
      "background rgb 'white'\n"
      "set pointsize 0.85\n",
      2 * size[0], 2 * size[1], kFontSize);
}

// The same record gives the same bytes. The date is overwritten in place, to keep every offset.
void remove_date(std::string& pdf) {
  const std::size_t from = pdf.rfind("/CreationDate (");
  if (from == pdf.npos) return;
  const std::size_t length = pdf.find(')', from) + 1 - from;
  pdf.replace(from, length, length, ' ');
}

}  // namespace

std::size_t plot(const std::vector<Chart>& charts, const fs::path& file, Width width) {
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

  const Sheet sheet(charts, width, kind == ".pdf");
  const std::string script =
      fmt::format(R"({}set encoding utf8
unset key
set xrange [0:1]; set yrange [0:1]
set clip two
set border 3 lw 0.6 lc {}
set tics nomirror out scale 0.4
set errorbars 0.4
set grid back lt 1 lw 0.4 lc rgb '#e2e2e2'
{})",
                  terminal(kind == ".pdf", sheet.size()), kInk, sheet.script());
  // From 1.18 on, cairo compresses the date out of reach unless it is told to debug.
  Captured drawn =
      capture({.command = {"gnuplot", "--default-settings", "/dev/stdin"},
               .environment = {{"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}, {"CAIRO_DEBUG_PDF", "1"}}},
              120, script);
  if (!drawn.succeeded) refuse("gnuplot (5.2.6 or later is needed) failed: {}", trim(drawn.err));
  if (kind == ".pdf") remove_date(drawn.out);
  write_file(file, drawn.out);
  return sheet.pages();
}

}  // namespace howbig
