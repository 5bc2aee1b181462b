#include "study/pairing.hpp"

#include <algorithm>

#include "base/folders.hpp"
#include "base/sha256.hpp"
#include "order/order.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "record/journal.hpp"
#include "study/study_file.hpp"

namespace howbig {
namespace {

// A name that is safe as a folder, in a shell and to a scheduler, and still tells names apart.
std::string slug(const std::string& name) {
  std::string plain = name.substr(0, 60);
  std::ranges::replace_if(
      plain,
      [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-' && c != '_';
      },
      '_');
  if (plain.starts_with('-')) plain.front() = '_';
  return plain == name && !name.empty() ? plain : plain + "-" + sha256(name).substr(0, 6);
}

// "mine+learn=on+t=8"
std::string slug(const Variant& variant) {
  constexpr std::size_t kLongest = 100;
  Strings parts;
  if (!variant.section->name.empty() || variant.values.empty()) {
    parts.push_back(slug(variant.section->name));
  }
  for (const auto& [name, value] : variant.values) {
    parts.push_back(name + "=" + (to_number(value) || value.empty() ? value : slug(value)));
  }
  const std::string whole = join(parts, "+");
  return whole.size() > kLongest ? slug(whole) : whole;
}

}  // namespace

// Every pair gets its own copy of what it inherits, so a small file can ask for a great deal.
void Pairer::spend(std::size_t letters, const Place& where) {
  constexpr std::size_t kCostOfAWord = 32;
  spent_ += letters + kCostOfAWord;
  if (spent_ <= kMostPlanMebibytes << 20) return;
  refuse_at(where,
            "the jobs' commands, options and instances come to more than the limit of {} MiB; move "
            "long text into a script, or split the study",
            kMostPlanMebibytes);
}

const Strings& Pairer::files_matching(const std::string& pattern) {
  const auto [known, is_new] = files_.try_emplace(pattern);
  if (!is_new) return known->second;
  const bool is_bare_folder = is_folder(fs::path(directory_) / pattern);
  known->second =
      find_files(directory_, is_bare_folder ? fs::path(pattern) / "**" : fs::path(pattern),
                 kMostFiles, [](const fs::path& folder) { return is_file(journal_path(folder)); });
  if (known->second.empty()) refuse("'{}' matches no file in {}", printable(pattern), directory_);
  for (const std::string& file : known->second) {
    if (printable(file) != file) {
      refuse("the name of {} is not plain UTF-8 text; rename it", printable(file));
    }
  }
  return known->second;
}

class Pairer::Pairing {
 public:
  Pairing(Pairer& pairer, const Variant& tool, const Variant& model)
      : pairer_(pairer),
        tool_(tool),
        model_(model),
        layers_{{&pairer.top_, tool.section, model.section}} {
    values_.insert_range(tool.values);
    for (const auto& [name, value] : model.values) {
      if (values_.emplace(name, value).second) continue;
      refuse_at(tool.section->where, "{} is varied both by this tool and outside it; rename one",
                name);
    }
  }

  std::vector<Cell> cells() const {
    if (layers_.leaves_out()) return {};
    Cell cell{.tool = with_values(tool().name, tool_.values),
              .model = with_values(model().name, model_.values),
              .request = request(),
              .tool_values = tool_.values,
              .model_values = model_.values};
    check(cell.request);
    pairer_.spend(tool().name.size() + model().name.size(), model().where);
    if (const TomlEntry* agree = find("agree")) {
      for (const std::string& name : agree->values) pairer_.spend(name.size(), agree->where);
      cell.agree = agree->values;
    }
    const std::string stem = slug(model_) + "." + slug(tool_);
    if (cell.request.settings.contains("files")) return {of_files(std::move(cell), stem)};
    std::vector<Cell> cells;
    const TomlEntry* instances = layers_.instances();
    if (instances != nullptr && !instances->values.empty()) {
      Cell& fixed = cells.emplace_back(cell);
      fixed.kind = Kind::instances;
      fixed.request.settings.erase("jobs");
      fixed.name = stem + ".instances";
      fixed.job = slug(model_) + ".instances";
      fixed.instances = sizes(*instances);
      fixed.repeats = repeats();
    }
    if (layers_.searches()) {
      cell.kind = Kind::search;
      cell.name = cell.job = stem + ".search";
      cells.push_back(cell);
    }
    return cells;
  }

 private:
  const Section& tool() const { return layers_.tool(); }
  const Section& model() const { return layers_.model(); }
  const TomlEntry* find(const std::string& key) const { return layers_.find(key); }

  Place place_of(const std::string& option) const {
    Place place = find("command")->where;
    for (const Section* layer : layers_) {
      if (layer->places.contains(option)) place = layer->places.at(option);
    }
    return place;
  }

  // All of them in one cell, until they are dealt out.
  Cell of_files(Cell cell, const std::string& stem) const {
    for (const char* key : {"search", "instances", "file"}) {
      if (!model().own.contains(key) || model().own.at(key).values == Strings{"false"}) continue;
      refuse_at(model().own.at(key).where, "a model with files has no {}; leave it out", key);
    }
    const Place where = place_of("files");
    std::set<std::string> files;
    for (const std::string& pattern : cell.request.values_of("files")) {
      const auto find = [&] {
        return about("files", [&] { return &pairer_.files_matching(pattern); });
      };
      for (const std::string& file : *at_place(where, find)) {
        pairer_.spend(file.size(), where);
        files.insert(file);
      }
    }
    cell.request.settings.erase("jobs");
    cell.kind = Kind::instances;
    cell.name = stem + ".files";
    cell.job = slug(model_) + ".files";
    cell.files.assign(files.begin(), files.end());
    cell.repeats = repeats();
    return cell;
  }

  std::vector<Size> sizes(const TomlEntry& entry) const {
    std::set<Size> sorted;
    for (const std::string& value : entry.values) {
      pairer_.spend(0, entry.where);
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
    if (name == "study") return Strings{pairer_.directory_};
    if (const auto varied = values_.find(name); varied != values_.end()) {
      pairer_.used_.insert(varied->first);
      return varied->second.empty() ? Strings() : Strings{varied->second};
    }
    if (depth == kDeepest && name == "file") {
      refuse_at(where, "{{file}} is defined in terms of itself");
    }
    if (name == "file" && find("file") != nullptr && !layers_.has_files()) {
      return fill_words(*find("file"), depth + 1);
    }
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
    pairer_.spend(text.size(), where);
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
        pairer_.spend(part.size(), entry.where);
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
    Request request{.command = fill_words(*command), .directory = pairer_.directory_};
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
    if (layers_.has_files()) drop_sizes(request.settings);
    if (request.settings.contains("let")) {
      at_place(place_of("let"), [&] { fill_formulas(request.settings["let"]); });
    }
    return conceal(std::move(request));
  }

  // What is inherited for the sake of other models.
  void drop_sizes(Settings& settings) const {
    for (const Option& option : options_of<Course, Sitting>()) {
      const std::string name(option.name);
      if (name == "let" || (option.has(Option::kIncidental) && name != "spend")) continue;
      if (model().options.contains(name)) {
        throw UserError("every file is run, and none has a size; leave it out", place_of(name),
                        name);
      }
      settings.erase(name);
    }
  }

  void fill_formulas(Strings& formulas) const {
    for (std::string& text : formulas) {
      auto [name, expression] = about("let", [&] { return parse_formula(text); });
      if (values_.contains(name)) refuse_option("let", "{} is varied too; rename one", name);
      for (const auto& [varied, value] : values_) {
        const std::string before = std::exchange(expression, with_value(expression, varied, value));
        if (expression != before) pairer_.used_.insert(varied);
      }
      text = fmt::format("{}={}", name, expression);
    }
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
    error.place = place_of(error.option);
    throw;
  }

  Pairer& pairer_;
  const Variant& tool_;
  const Variant& model_;
  Layers layers_;
  StringMap values_;
};

std::vector<Cell> Pairer::cells(const Variant& tool, const Variant& model) {
  return Pairing(*this, tool, model).cells();
}

}  // namespace howbig
