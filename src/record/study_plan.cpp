#include "record/study_plan.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

std::string without_values(const std::string& name, const Pairs& values) {
  if (values.empty()) return name;
  return name.substr(0, name.size() - std::min(name.size(), with_values("", values).size() + 1));
}

}  // namespace

std::string with_values(const std::string& name, const Pairs& values) {
  Strings words;
  if (!name.empty()) words.push_back(name);
  for (const auto& [variable, value] : values) {
    words.push_back(fmt::format("{}={}", variable, value));
  }
  return join(words, " ");
}

std::string name_with_its_kin(const Cell& cell) {
  return cell.files.empty() ? cell.name : cell.name.substr(0, cell.name.rfind('-')) + "-*";
}

bool Cell::asks_for(const Probe& probe) const {
  return files.empty() || std::ranges::binary_search(files, probe.file);
}

Pairs Cell::values() const {
  Pairs all = model_values;
  all.append_range(tool_values);
  return all;
}

std::string Cell::plain_tool() const { return without_values(tool, tool_values); }
std::string Cell::plain_model() const { return without_values(model, model_values); }

bool Cell::is_named_by(const Strings& patterns) const {
  Strings names{tool, model, plain_tool(), plain_model()};
  for (const auto& value : values()) names.push_back(with_values("", {value}));
  return std::ranges::any_of(names,
                             [&](const std::string& each) { return matches_any(patterns, each); });
}

}  // namespace howbig
