// The tables of a study file, with each key checked but nothing inherited yet.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/toml.hpp"
#include "order/variables.hpp"

namespace howbig {

/// The top of the file, a [tool.NAME] or a [model.NAME].
struct Section {
  std::string name{};
  Place where{};
  Settings options{};
  std::map<std::string, Place, std::less<>> places{};  ///< Where each option is given.
  /// The keys that are no option of `run`: command, search, instances, only.TOOL, file and so on.
  std::map<std::string, TomlEntry> own{};
  std::map<std::string, TomlEntry, std::less<>> variables{};  ///< For {tool.KEY} and {model.KEY}.
  std::vector<std::pair<Variable, Place>> varied{};
};

struct Sections {
  Section top{};
  std::vector<Section> tools{};
  std::vector<Section> models{};
  StringMap slurm{};
};

Sections read_sections(const std::string& text, const std::string& file_name);

}  // namespace howbig
