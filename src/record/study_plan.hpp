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
};

struct StudyPlan {
  std::string file{};
  std::string text{};
  std::string root{};
  std::vector<Cell> cells{};
  StringMap slurm{};
  std::optional<Size> at_once{};  ///< The --jobs that it last ran with, which decides their CPUs.
};

inline fs::path cell_folder(const fs::path& study, const Cell& cell) {
  return study / "jobs" / cell.name;
}

}  // namespace howbig
