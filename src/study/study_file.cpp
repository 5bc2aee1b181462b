#include "study/study_file.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/sha256.hpp"
#include "environment/describers.hpp"
#include "order/order.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "study/sections.hpp"

namespace howbig {
namespace {

// A name that is safe as a folder, in a shell and to a scheduler, and still tells names apart.
std::string slug(const std::string& name) {
  std::string plain = name.substr(0, 60);
  std::replace_if(
      plain.begin(), plain.end(),
      [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-' && c != '_';
      },
      '_');
  if (plain.starts_with('-')) plain.front() = '_';
  return plain == name && !name.empty() ? plain : plain + "-" + sha256(name).substr(0, 6);
}

// Every pair gets its own copy of what it inherits, so a small file can ask for a great deal.
class Allowance {
 public:
  void spend(std::size_t letters, const Place& where) {
    constexpr std::size_t kCostOfAWord = 32;
    spent_ += letters + kCostOfAWord;
    if (spent_ <= kMostPlanMebibytes << 20) return;
    refuse_at(
        where,
        "the jobs' commands, options and instances come to more than the limit of {} MiB; move "
        "long text into a script, or split the study",
        kMostPlanMebibytes);
  }

 private:
  std::size_t spent_ = 0;
};

// One tool on one model, which inherits from the top, then the tool, then the model.
class Pairing {
 public:
  Pairing(const Section& top, const Section& tool, const Section& model, const fs::path& directory,
          Allowance& allowance)
      : layers_{&top, &tool, &model}, directory_(directory), allowance_(allowance) {}

  std::vector<Cell> cells() const {
    Cell cell{.tool = tool().name, .model = model().name, .request = request()};
    check(cell.request);
    allowance_.spend(tool().name.size() + model().name.size(), model().where);
    if (const TomlEntry* agree = find("agree")) {
      for (const std::string& name : agree->values) allowance_.spend(name.size(), agree->where);
      cell.agree = agree->values;
    }
    std::vector<Cell> cells;
    const std::string stem = slug(model().name) + "." + slug(tool().name);
    const TomlEntry* only = find("only." + tool().name);
    const TomlEntry* instances = only != nullptr ? only : find("instances");
    if (instances != nullptr && !instances->values.empty()) {
      Cell& fixed = cells.emplace_back(cell);
      fixed.kind = Kind::instances;
      fixed.request.settings.erase("jobs");
      fixed.name = stem + ".instances";
      fixed.job = slug(model().name) + ".instances";
      fixed.instances = sizes(*instances);
      fixed.repeats = repeats();
    }
    const bool excluded = only != nullptr && only->values.empty();
    if (searches(instances == nullptr) && !excluded) {
      cell.kind = Kind::search;
      cell.name = cell.job = stem + ".search";
      cells.push_back(cell);
    }
    return cells;
  }

 private:
  const Section& tool() const { return *layers_[1]; }
  const Section& model() const { return *layers_[2]; }

  const TomlEntry* find(const std::string& key) const {
    const TomlEntry* found = nullptr;
    for (const Section* layer : layers_) {
      if (layer->own.contains(key)) found = &layer->own.at(key);
    }
    return found;
  }

  bool searches(bool by_default) const {
    const TomlEntry* entry = find("search");
    if (entry == nullptr) return by_default;
    if (entry->values != Strings{"true"} && entry->values != Strings{"false"}) {
      refuse_at(entry->where, "search is true or false");
    }
    return entry->values.front() == "true";
  }

  std::vector<Size> sizes(const TomlEntry& entry) const {
    std::set<Size> sorted;
    for (const std::string& value : entry.values) {
      allowance_.spend(0, entry.where);
      sorted.insert(at_place(entry.where, [&] { return parse_size(value); }));
    }
    return {sorted.begin(), sorted.end()};
  }

  int repeats() const {
    const TomlEntry* entry = find("repeats");
    if (entry == nullptr) return 1;
    const Size count = to_integer(join(entry->values, " ")).value_or(0);
    if (count < 1 || count > 100'000) {
      refuse_at(entry->where, "repeats is a number from 1 to 100000");
    }
    return static_cast<int>(count);
  }

  std::optional<Strings> value_of(std::string_view name, const Place& where, int depth) const {
    constexpr int kDeepest = 8;
    if (name == "study") return Strings{directory_};
    const std::size_t dot = name.find('.');
    const std::string_view scope = name.substr(0, dot);
    if (dot == name.npos || (scope != "tool" && scope != "model")) return {};
    const Section& section = scope == "tool" ? tool() : model();
    const std::string_view key = name.substr(dot + 1);
    const auto found = section.variables.find(key);
    if (found == section.variables.end()) {
      if (key == "name") return Strings{section.name};
      refuse_at(where, "{{{}}} has no value: [{}.{}] has no key '{}'", name, scope, section.name,
                key);
    }
    if (depth == kDeepest) refuse_at(where, "{{{}}} is defined in terms of itself", name);
    return fill_words(found->second, depth + 1);
  }

  std::string fill(const std::string& text, const Place& where, Syntax syntax,
                   int depth = 0) const {
    allowance_.spend(text.size(), where);
    return substitute(
        text, [&](std::string_view name) { return value_of(name, where, depth); }, syntax);
  }

  // A word that is one placeholder becomes as many words as its value has.
  Strings fill_words(const TomlEntry& entry, int depth = 0) const {
    Strings words;
    for (const std::string& word : entry.values) {
      const bool alone = word.starts_with('{') && word.find('}') + 1 == word.size();
      const auto whole =
          alone ? value_of(word.substr(1, word.size() - 2), entry.where, depth) : std::nullopt;
      if (!whole) words.push_back(fill(word, entry.where, Syntax::plain, depth));
      for (const std::string& part : whole.value_or(Strings())) {
        allowance_.spend(part.size(), entry.where);
        words.push_back(part);
      }
    }
    return words;
  }

  Request request() const {
    const TomlEntry* command = find("command");
    if (command == nullptr) refuse_at(tool().where, "tool '{}' has no command", tool().name);
    if (!command->is_array) {
      refuse_at(command->where,
                R"(command is an array of arguments, such as ["./model", "{{n}}"])");
    }
    Request request{.command = fill_words(*command), .directory = directory_};
    for (const Section* layer : layers_) {
      for (const auto& [name, values] : layer->options) {
        // NAME=VALUE options gather, the later name winning; any other is replaced.
        Strings& merged = request.settings[name];
        const Option& option = *find_option(order_options(), name);
        if (!option.has(Option::kPairs)) merged.clear();
        const Place& where = layer->places.at(name);
        for (const std::string& value : values) {
          merged.push_back(edited(option, value, [&](const std::string& text, Syntax syntax) {
            return fill(text, where, syntax);
          }));
        }
        if (merged.empty()) request.settings.erase(name);
      }
    }
    return conceal(std::move(request));
  }

  void check(const Request& request) const try {
    parse_order(request);
    check_new(request);
    if (mark_left(request) == kLostSecret) {
      refuse(
          "this holds a password or a token, and records get published; export it in a variable "
          "such as DB_PASSWORD instead");
    }
  } catch (UserError& error) {
    error.place = find("command")->where;
    for (const Section* layer : layers_) {
      if (layer->places.contains(error.option)) error.place = layer->places.at(error.option);
    }
    throw;
  }

  std::array<const Section*, 3> layers_;
  std::string directory_;
  Allowance& allowance_;
};

void check_only_keys(const Section& section, const std::vector<Section>& tools) {
  for (const auto& [key, entry] : section.own) {
    if (!key.starts_with("only.")) continue;
    Strings names;
    for (const Section& tool : tools) names.push_back(tool.name);
    if (std::count(names.begin(), names.end(), entry.path.back()) == 0) {
      refuse_at(entry.where, "there is no tool '{}'{}", entry.path.back(),
                suggestion(entry.path.back(), names));
    }
  }
}

}  // namespace

StudyPlan parse_study(const std::string& text, const fs::path& file) {
  Sections sections = read_sections(text, file);
  if (sections.tools.empty()) {
    refuse_at({file}, "there is no tool; add a [tool.NAME] with a command");
  }
  if (sections.models.empty()) sections.models.push_back({"default", {file}});
  if (sections.tools.size() * sections.models.size() > kMostCells) {
    refuse_at({file}, "more than the limit of {} pairs of a tool and a model; split the study",
              kMostCells);
  }
  const fs::path directory = full_path(file).parent_path();
  StudyPlan plan{full_path(file),
                 conceal(text),
                 checkout_root(directory).value_or(directory),
                 {},
                 sections.slurm};
  Allowance allowance;
  check_only_keys(sections.top, sections.tools);
  for (const Section& model : sections.models) {
    check_only_keys(model, sections.tools);
    const std::size_t first = plan.cells.size();
    for (const Section& tool : sections.tools) {
      for (Cell& cell : Pairing(sections.top, tool, model, directory, allowance).cells()) {
        plan.cells.push_back(std::move(cell));
      }
    }
    if (plan.cells.size() == first) {
      refuse_at(model.where, "model '{}' has nothing to run; give it instances, or search = true",
                model.name);
    }
  }
  return plan;
}

StudyPlan read_study_file(const fs::path& file) {
  return parse_study(read_user_text(file, kMostStudyMebibytes), file);
}

}  // namespace howbig
