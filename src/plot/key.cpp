#include "plot/key.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "plot/pen.hpp"

namespace howbig {
namespace {

constexpr double kLineHeight = 1.35 * kFontSize;

// For text in which ^ raises.
std::string without_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("^_@&~{}\\").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string law_of(const Curve& curve) {
  if (curve.formula.empty()) return {};
  return ", " + with_margin(replace_all(curve.formula, "^", "^{") + "}", curve.margin);
}

}  // namespace

double Key::Item::sample_width() const {
  if (symbol && symbol != "proof" && symbol != "failed" && symbol != "at_least") return 0;
  return has_line ? 19 : 10;
}

void Key::gather(const std::vector<Chart>& charts) {
  for (const Chart& chart : charts) {
    for (const Curve& curve : chart.curves) {
      if (curve.name.empty()) continue;
      auto item = std::ranges::find_if(items_, [&](const Item& known) {
        return known.curve.name == curve.name && known.curve.style == curve.style;
      });
      if (item == items_.end()) item = items_.insert(item, Item{Curve{curve.name, curve.style}});
      item->has_line = item->has_line || !curve.lines.empty();
      item->curve.add_remarks_of(curve);
      if (charts.size() > 1) continue;  // A law is of one panel.
      item->curve.formula = curve.formula;
      item->curve.margin = curve.margin;
    }
  }
  std::ranges::stable_sort(items_, {}, [](const Item& item) { return item.curve.style; });
  for (const Chart& chart : charts) {
    for (const auto& [symbol, meaning] : chart.meanings) {
      const auto says_it = [&](const Item& item) {
        return item.symbol && item.curve.name == meaning;
      };
      if (std::ranges::none_of(items_, says_it)) {
        items_.push_back({.curve = {meaning}, .symbol = symbol});
      }
    }
  }
}

std::string Key::text_of(const Item& item) const {
  Curve curve{.remarks = item.curve.remarks};
  const double room = width_ - item.sample_width() - points_of_text(law_of(item.curve));
  curve.name =
      shortened(item.curve.name, std::max(room / 3, room - points_of_text(curve.remarked_name())));
  return shortened(curve.remarked_name(), room);
}

Key::Key(const std::vector<Chart>& charts, double width) : width_(width) {
  constexpr double kBetween = 5;
  gather(charts);
  double left = 0;
  int line = 0;
  for (Item& item : items_) {
    const double own = item.sample_width() + points_of_text(text_of(item) + law_of(item.curve));
    if (left > 0 && left + own > width) {
      left = 0;
      ++line;
    }
    item.left = left;
    item.line = line;
    left += own + kBetween;
  }
}

double Key::height() const {
  return items_.empty() ? 0 : kLineHeight * (items_.back().line + 1) + 2;
}

std::string Key::script(double sheet_height) const {
  std::string out;
  for (const Item& item : items_) {
    const double middle = kLineHeight * (item.line + 0.5) + 1;
    const auto at = [&](double across, double down = 0) {
      return fmt::format("screen {:.4f},{:.4f}", (item.left + across) / width_,
                         1 - (middle + down) / sheet_height);
    };
    const double sample = item.sample_width();
    const double centre = sample / 2 - 0.5;
    if (item.has_line) {
      out += fmt::format("set arrow from {} to {} nohead {}\n", at(1), at(sample - 2),
                         line_pen(item.curve.style));
    }
    if (item.symbol == "at_least") {
      out += fmt::format("set arrow from {} to {} {} lc {}\n", at(centre, 3), at(centre, -4),
                         arrow_pen(), kInk);
    } else if (sample > 0) {
      out += fmt::format("set label '' at {} point {}\n", at(centre),
                         item.symbol ? overlay_pen(*item.symbol) : point_pen(item.curve.style));
    }
    const std::string law = law_of(item.curve);
    out += fmt::format("set label {} at {} left {}enhanced\n",
                       literal(law.empty() ? text_of(item) : without_markup(text_of(item)) + law),
                       at(sample + 1), law.empty() ? "no" : "");
  }
  return out;
}

}  // namespace howbig
