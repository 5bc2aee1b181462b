// The tables of a study file, with each key checked but nothing inherited yet.
#pragma once

#include <array>
#include <map>
#include <set>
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
  /// Those of study_keys(), with `only` as only.TOOL.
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

/// The keys that are no option of `run`.
const Options& study_keys();

/// What the top of the file, a tool and a model say together. The later wins.
struct Layers : std::array<const Section*, 3> {
  const Section& tool() const { return *at(1); }
  const Section& model() const { return *at(2); }
  /// One of their own keys, or null.
  const TomlEntry* find(const std::string& key) const;
  bool has_files() const;
  /// The tool's `only` if it has one, or else `instances`, or null.
  const TomlEntry* instances() const;
  bool leaves_out() const;
  /// Throws UserError.
  bool searches() const;
};

Sections read_sections(const std::string& text, const std::string& file_name);

}  // namespace howbig
