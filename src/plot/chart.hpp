// What a plot shows and where, apart from who draws it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "base/text.hpp"

namespace howbig {

enum class Mark {
  plain,
  faint,     ///< One of a cloud.
  unseen,    ///< Its line is enough, but it can be pointed at.
  at_least,  ///< With an arrow up.
  over,      ///< This and the next have no height, and stand in the strip.
  failed,
};
constexpr auto names_of(Mark) {
  return std::array{"plain", "faint", "unseen", "at_least", "over", "failed"};
}

struct Point {
  double x = 0;
  double y = 0;
  Mark mark = Mark::plain;
  bool is_proof = false;
  std::string says{};  ///< To whoever points at it.
  std::string link{};
  std::string tag{};  ///< Written to its left.

  bool is_in_strip() const { return mark == Mark::over || mark == Mark::failed; }
};

using Spot = std::array<double, 2>;
using Path = std::vector<Spot>;
/// x, and a low and a high y.
using Extent = std::array<double, 3>;

struct Curve {
  std::string name{};
  std::size_t style = 0;  ///< The tool's place in the report, so that it looks the same everywhere.
  std::vector<Point> points{};
  std::vector<Path> lines{};
  std::vector<Extent> band{};
  std::vector<Extent> intervals{};
  std::string formula{};
  std::string margin{};  ///< Of the formula's rate.
  Strings remarks{};     ///< For the key, as a plot is seen without the report's notes.

  /// "old (mixed builds)"
  std::string remarked_name() const;
  /// Takes those that it lacks.
  void add_remarks_of(const Curve& other);
};

struct Tick {
  double at;
  std::string label;  ///< It may have an exponent: "2e-5"
};

struct Axis {
  std::string label{};
  bool is_log = false;
  bool is_whole = false;  ///< Only integers are ticked.
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};
  std::optional<double> scale_end{};  ///< What stands beyond this is not at its value.
  std::string variable{};             ///< Of --vary, if that is what it shows.

  /// From 0 at `low` to 1 at `high`, and back.
  double share(double value) const;
  double at(double share) const;
};

/// A shaded lane along the top or the bottom.
struct Strip {
  std::string label{};
  double edge = 0;  ///< Towards the other points.
  double end = 0;
  double label_at = 0;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Curve> curves{};
  std::optional<Strip> strip{};
  std::vector<Path> guides{};
  Pairs meanings{};  ///< For the key: a mark's name, "proof" or a tag, and what it stands for.
  bool is_square = false;

  /// Adds a meaning, unless the symbol has one.
  void explain(const std::string& symbol, const std::string& meaning);
};

struct Style {
  const char* colour;
  const char* shape;
  bool is_hollow;
  const char* dashes;  ///< Lengths of ink and gap, or empty.
};

/// Any two of the first twelve differ in colour and in mark, and the first seven's colours stay
/// apart for the colour-blind.
Style style_at(std::size_t place);

}  // namespace howbig
