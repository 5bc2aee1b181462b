// What a report can show of its runs, and which of that is wanted.
#pragma once

#include "report/figures.hpp"
#include "report/magnitudes.hpp"

namespace howbig {

class ColumnChoice {
 public:
  /// With no names, each table and plot has its own choice. Throws UserError at an unknown one.
  ColumnChoice(const Figures& figures, const Strings& names);

  bool are_chosen() const { return !names_.empty(); }
  const Strings& names() const { return names_; }
  /// The resources and metrics among the chosen.
  Strings measured() const;
  const Strings& metrics() const { return metrics_; }

 private:
  Strings metrics_;
  Strings names_;
};

inline constexpr const char* kGrowth = "growth";

/// A resource or a metric, in a unit that suits its largest value.
struct Quantity {
  Quantity(std::string name, double most);

  std::string name;
  Unit unit;
  double most;

  /// "GPU memory"
  static std::string name_in_words(const std::string& name);
  /// "time (s)"
  std::string title() const;
  /// The same, but memory is just "MiB".
  std::string heading() const { return name == resource::kMemory ? unit.name : title(); }
};

}  // namespace howbig
