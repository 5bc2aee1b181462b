// What a figure's marks stand for, in lines above its panels.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

class Key {
 public:
  Key(const std::vector<Chart>& charts, double width);

  double height() const;
  /// Labels and arrows, which the next `plot` draws.
  std::string script(double sheet_height) const;

 private:
  struct Item {
    Curve curve;  // Without its points; or just the name of a meaning.
    bool has_line = false;
    std::optional<std::string> symbol{};
    double left = 0;
    int line = 0;

    double sample_width() const;
  };

  void gather(const std::vector<Chart>& charts);
  std::string text_of(const Item& item) const;

  double width_;
  std::vector<Item> items_;
};

}  // namespace howbig
