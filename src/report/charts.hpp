// What a plot shows, apart from who draws it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "report/figures.hpp"

namespace howbig {

using Points = std::vector<std::array<double, 2>>;

struct Curve {
  std::string name;
  std::size_t style = 0;  ///< The tool's place in the report, so that it looks the same everywhere.
  Points passes{};
  Points rare_passes{};  ///< Sizes that fit but have no median, at their cheapest pass.
  Points overruns{};     ///< At the limit, or above all else if the chart has none for them.
  Points fitted{};
  std::string formula{};
  std::string margin{};  ///< Of the formula's rate.
  Strings remarks{};     ///< For the key, as a plot is seen without the report's notes.
  std::vector<std::array<double, 3>> intervals{};  ///< x, low and high.

  std::string remark() const;  ///< " (of 12, 2 not run)", or nothing.
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  bool log_x = false;
  bool joined = false;
  std::optional<double> budget{};
  std::vector<Curve> curves{};
  bool log_y = true;
  bool whole_x = true;
  bool diagonal = false;  ///< Both axes are of one thing.
  std::string hollow_means = "best run; no median";
};

/// For each model, time, memory and each limited resource against size. Charts without a point
/// are left out, and every overrun is on one of the others.
std::vector<Chart> growth_charts(const Figures& figures);
/// For each number that is varied, the bound against it.
std::vector<Chart> frontier_charts(const Figures& figures);
/// For each model with files, the first tool's times against each other tool's.
std::vector<Chart> scatter_charts(const Figures& figures);
/// All of those, but for the growth at each value of a frontier.
std::vector<Chart> main_charts(const Figures& figures);
/// How many instances each tool solves within a given time.
std::vector<Chart> cactus_charts(const Figures& figures);

/// Colours that stay apart for colour-blind readers (Okabe and Ito's).
inline constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000"};

}  // namespace howbig
