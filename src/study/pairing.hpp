// Makes the cells of one tool on one model, which inherit from the top, the tool and the model.
#pragma once

#include <set>

#include "record/study_plan.hpp"
#include "study/sections.hpp"

namespace howbig {

/// A tool or a model, with one value of each thing that it varies.
struct Variant {
  const Section* section;
  Pairs values{};
};

class Pairer {
 public:
  Pairer(const Section& top, std::string directory) : top_(top), directory_(std::move(directory)) {}

  /// Throws UserError, with the place of the mistake.
  std::vector<Cell> cells(const Variant& tool, const Variant& model);
  bool has_used(const std::string& varied) const { return used_.contains(varied); }

 private:
  class Pairing;

  void spend(std::size_t letters, const Place& where);
  const Strings& files_matching(const std::string& pattern);

  const Section& top_;
  std::string directory_;
  std::size_t spent_ = 0;
  std::set<std::string> used_;
  std::map<std::string, Strings> files_;  // By pattern.
};

}  // namespace howbig
