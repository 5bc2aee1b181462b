// What a study's own journal holds: its file, and the records that the file asks for.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace howbig {

/// One tool on one model: a search, or its fixed instances. Each has a record of its own.
struct Cell {
  std::string name{};  ///< Of its folder.
  std::string job{};   ///< The cells of a job run together, on one machine.
  Kind kind = Kind::search;
  std::string tool{};
  std::string model{};
  Request request{};
  std::vector<Size> instances{};
  int repeats = 1;
  Strings agree{};
  std::string hints_from{};  ///< An earlier record of the same cell.
  Pairs tool_values{};       ///< What is varied. The tool's and the model's names end with these.
  Pairs model_values{};
  Strings files{};  ///< Instead of instances.

  /// Not if the probe is of a file that has since been left out.
  bool asks_for(const Probe& probe) const;
  Pairs values() const;
  /// Without their values.
  std::string plain_tool() const;
  std::string plain_model() const;
  /// Whether a pattern matches its tool, its model or one of its values, as in "k=2".
  bool is_named_by(const Strings& patterns) const;
};

/// Its name, or a pattern for all the cells that one tool's files were dealt to.
std::string name_with_its_kin(const Cell& cell);

/// "mine learn=on t=8"
std::string with_values(const std::string& name, const Pairs& values);

struct StudyPlan {
  std::string file{};  ///< Empty if it was made by `run`.
  std::string text{};
  std::string root{};
  std::vector<Cell> cells{};
  StringMap slurm{};
  std::optional<Size> at_once{};  ///< The --jobs that it last ran with, which decides their CPUs.
  Settings report{};              ///< Which tables and plots are made of it.
};

inline fs::path cell_folder(const fs::path& study, const Cell& cell) {
  return study / "jobs" / cell.name;
}

}  // namespace howbig
