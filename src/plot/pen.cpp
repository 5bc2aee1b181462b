#include "plot/pen.hpp"

#include <fmt/format.h>

namespace howbig {

// In octal, since gnuplot would run what is between backticks, and expand macros and escapes.
std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    quoted +=
        std::string_view("\"\\`@$#").contains(c) ? fmt::format("\\{:03o}", c) : std::string(1, c);
  }
  return quoted + "\"";
}

double points_of_text(std::string_view text) {
  double ems = 0;
  for (const char32_t letter : code_points(printable(text))) {
    const bool is_narrow = std::u32string_view(U" .,:;()fijlrt-").contains(letter);
    const bool is_wide = letter > 0x2000 || std::u32string_view(U"mwMW=%").contains(letter);
    ems += is_narrow ? 0.35 : (is_wide ? 0.92 : 0.63);
  }
  return kFontSize * ems;
}

// Names differ at either end, so the middle goes.
std::string shortened(std::string_view text, double points) {
  std::string whole = printable(text);
  const auto starts_letter = [&](std::size_t at) { return (whole[at] & 0xC0) != 0x80; };
  std::string brief = whole;
  for (std::size_t kept = std::min(whole.size() / 2, static_cast<std::size_t>(points));
       kept > 0 && points_of_text(brief) > points; --kept) {
    std::size_t head = kept;
    std::size_t tail = whole.size() - kept;
    while (!starts_letter(head)) --head;
    while (!starts_letter(tail)) ++tail;
    brief = whole.substr(0, head) + "…" + whole.substr(tail);
  }
  return brief;
}

std::string colour_pen(std::size_t style) {
  return fmt::format("lc rgb '{}'", style_at(style).colour);
}

std::string line_pen(std::size_t style) {
  const std::string dashes = style_at(style).dashes;
  return fmt::format("lw 1.1 dt {} {}", dashes.empty() ? "solid" : "(" + dashes + ")",
                     colour_pen(style));
}

std::string point_pen(std::size_t style) {
  // A hollow mark has the number before these. The sizes make them look equal.
  static const std::map<std::string_view, std::pair<int, double>> kMarks{
      {"square", {5, 0.85}},  {"circle", {7, 0.95}}, {"triangle", {9, 1.1}}, {"wedge", {11, 1.1}},
      {"diamond", {13, 1.2}}, {"star", {4, 1}},      {"plus", {2, 1.2}}};
  const Style chosen = style_at(style);
  const auto [type, size] = kMarks.at(chosen.shape);
  return fmt::format("pt {} ps {:.2f} lw 0.8 {}", chosen.is_hollow ? type - 1 : type, size,
                     colour_pen(style));
}

std::string faint_pen(std::size_t style) {
  return fmt::format("pt 7 ps 0.35 lw 0.1 lc rgb '#80{}'", style_at(style).colour + 1);
}

std::string overlay_pen(std::string_view name) {
  return fmt::format("{} lc {}", name == "proof" ? "pt 6 ps 1.9 lw 0.5" : "pt 2 ps 1.6 lw 0.9",
                     kInk);
}

std::string arrow_pen() { return "head filled size character 0.5,25 fixed lw 0.6"; }

}  // namespace howbig
