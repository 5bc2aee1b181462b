#include "study/sections.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "order/order.hpp"

namespace howbig {
namespace {

Strings known_keys(bool at_top) {
  Strings keys;
  for (const Options* list : {&study_keys(), &order_options()}) {
    for (const Option& option : *list) keys.emplace_back(option.name);
  }
  if (at_top) keys.insert(keys.end(), {"tool", "model", "slurm", "report"});
  return keys;
}

const std::string& single(const TomlEntry& entry) {
  if (entry.is_array) {
    refuse_at(entry.where, "{} takes one value, not an array", entry.path.back());
  }
  return entry.values.front();
}

void set_option(Section& section, const Option& option, const TomlEntry& entry,
                const Strings& key) {
  Strings& values = section.options[std::string(option.name)];
  section.places.emplace(option.name, entry.where);
  if (key.size() > 1) {
    if (!option.has(Option::kPairs)) {
      refuse_at(entry.where, "{} takes a value, not a table", option.name);
    }
    values.push_back(join({key.begin() + 1, key.end()}, ".") + "=" + single(entry));
  } else if (option.shape == Shape::flag) {
    if (single(entry) != "true" && single(entry) != "false") {
      refuse_at(entry.where, "{} is true or false", option.name);
    }
    if (single(entry) == "true") values = {""};
  } else if (option.has(Option::kRepeats)) {
    values = entry.values;
  } else {
    values = {option.shape == Shape::list ? join(entry.values, ",") : single(entry)};
  }
}

// A table is used if a key in it is.
bool is_used(const std::set<std::string>& used, const std::string& name) {
  const auto nearest = used.lower_bound(name);
  return nearest != used.end() && nearest->starts_with(name);
}

void add_varied(Section& section, const Strings& key, const TomlEntry& entry) {
  if (entry.is_table && key.size() == 1) return;
  if (key.size() != 2 || !entry.is_array) refuse_at(entry.where, "write vary.NAME = [values]");
  section.varied.emplace_back(
      at_place(entry.where, [&] { return make_variable(key[1], entry.values); }), entry.where);
}

// `scope` is "tool", "model", or empty at the top.
void add(Section& section, const std::string& scope, const TomlEntry& entry,
         const std::set<std::string>& used) {
  const Strings key(entry.path.begin() + (scope.empty() ? 0 : 2), entry.path.end());
  const std::string name = join(key, ".");
  const bool is_variable = !scope.empty() && is_used(used, scope + "." + name);
  if (is_variable && !entry.is_table) section.variables[name] = entry;
  // A tool's own count of jobs, as for make, is no count of workers; and so with these others.
  static const Strings kCommonWords{"jobs", "slurm", "files", "chance", "let", "vary"};
  if (is_variable && std::ranges::contains(kCommonWords, key.front())) return;
  if (key.front() == "vary") return add_varied(section, key, entry);
  if (key.front() == "slurm") {
    refuse_at(entry.where, "give --slurm to howbig study, and put sbatch's options under [slurm]");
  }
  if (const Option* option = find_option(order_options(), replace_all(key.front(), "_", "-"))) {
    if (!entry.is_table) set_option(section, *option, entry, key);
  } else if (find_option(study_keys(), key.front()) != nullptr) {
    if (entry.is_table || (is_variable && key.front() == "file" && key.size() > 1)) return;
    if (key.size() != (key.front() == "only" ? 2 : 1)) {
      refuse_at(entry.where, "write {}",
                key.front() == "only" ? "only.TOOL = [sizes]" : key.front() + " = ...");
    }
    section.own[name] = entry;
  } else if (!is_variable) {
    std::string hint = suggestion(key.front(), known_keys(scope.empty()));
    if (hint.empty() && !scope.empty()) {
      hint = fmt::format("; a key of your own must be used as {{{}.{}}}", scope, name);
    }
    refuse_at(entry.where, "unknown key '{}'{}", key.front(), hint);
  }
}

}  // namespace

const Options& study_keys() {
  const auto key = [](const char* name, Shape shape, const char* label, const char* help) {
    return Option{{Group::study, name, help}, shape, label, {}, {}};
  };
  static const Options kKeys{
      key("command", Shape::text, "WORDS", "the program and its arguments, with {n} for the size"),
      key("search", Shape::list, "LIST", "whether to find the limit, or of which tools"),
      key("instances", Shape::list, "LIST", "sizes to measure"),
      key("only", Shape::list, "LIST", "one tool's instances"),
      key("repeats", Shape::quantity, "N", "runs of each instance (default 1)"),
      key("agree", Shape::list, "LIST", "metrics that must be equal across tools"),
      key("file", Shape::path, "FILE", "what {file} is, where each run makes its own")};
  return kKeys;
}

const TomlEntry* Layers::find(const std::string& key) const {
  const TomlEntry* found = nullptr;
  for (const Section* layer : *this) {
    if (layer->own.contains(key)) found = &layer->own.at(key);
  }
  return found;
}

bool Layers::has_files() const {
  return std::ranges::any_of(*this,
                             [](const Section* layer) { return layer->options.contains("files"); });
}

const TomlEntry* Layers::instances() const {
  const TomlEntry* only = find("only." + tool().name);
  return only != nullptr ? only : find("instances");
}

bool Layers::leaves_out() const {
  const TomlEntry* only = find("only." + tool().name);
  return only != nullptr && only->values.empty();
}

bool Layers::searches() const {
  const TomlEntry* entry = find("search");
  if (entry == nullptr) return instances() == nullptr;
  if (entry->values == Strings{"true"} || entry->values == Strings{"false"}) {
    return entry->values.front() == "true";
  }
  if (!entry->is_array) refuse_at(entry->where, "search is true, false, or an array of tools");
  return std::ranges::contains(entry->values, tool().name);
}

Sections read_sections(const std::string& text, const std::string& file_name) {
  Sections sections;
  sections.top.where = {file_name};
  const std::set<std::string> used = placeholders_in(text);
  std::map<Strings, std::size_t> positions;
  for (const TomlEntry& entry : parse_toml(text, file_name)) {
    const std::string& scope = entry.path.front();
    if (scope == "report") continue;  // It has no bearing on what is run.
    if (scope == "slurm") {
      if (entry.path.size() != (entry.is_table ? 1 : 2)) {
        refuse_at(entry.where, "[slurm] holds options of sbatch, such as partition = \"batch\"");
      }
      if (!entry.is_table) {
        sections.slurm[replace_all(entry.path[1], "_", "-")] = join(entry.values, ",");
      }
    } else if (scope != "tool" && scope != "model") {
      add(sections.top, "", entry, used);
    } else if (entry.path.size() <= 2 && !entry.is_table) {
      refuse_at(entry.where, "each {0} needs a table of its own, as in [{0}.NAME]", scope);
    } else if (entry.path.size() >= 2) {
      std::vector<Section>& list = scope == "tool" ? sections.tools : sections.models;
      const auto [position, is_new] = positions.emplace(Strings{scope, entry.path[1]}, list.size());
      if (is_new) list.push_back({entry.path[1], entry.where});
      if (entry.path.size() > 2) add(list[position->second], scope, entry, used);
    }
  }
  return sections;
}

}  // namespace howbig
