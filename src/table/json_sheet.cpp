#include <set>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostJsonKeys = 100;

std::string scalar_text(const nlohmann::json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  return value.is_null() || value.is_structured() ? "" : value.dump();
}

// The distinct exit statuses of hyperfine's runs. It writes null for a run that a signal ended.
std::string statuses_text(const nlohmann::json& codes) {
  std::set<std::string> distinct;
  for (const auto& code : codes) distinct.insert(code.is_null() ? "-1" : scalar_text(code));
  return join({distinct.begin(), distinct.end()}, " ");
}

void add_object(Sheet& sheet, std::map<std::string, std::size_t>& columns,
                const nlohmann::json& object) {
  Row row{sheet.rows.size() + 1};
  const auto put = [&](const std::string& title, std::string text) {
    const auto [column, is_new] = columns.emplace(title, sheet.width());
    if (is_new) sheet.header.cells.push_back(title);
    if (columns.size() > kMostJsonKeys) refuse("the list has more than {} keys", kMostJsonKeys);
    row.set(column->second, std::move(text));
  };
  for (const auto& [key, value] : object.items()) {
    if (key == "parameters" || key == "params") {
      const std::string prefix = key == "params" ? "Param: " : "parameter_";
      for (const auto& [name, given] : value.items()) put(prefix + name, scalar_text(given));
    } else if (key == "primaryMetric") {
      put("score", scalar_text(value.at("score")));
      put("unit", scalar_text(value.at("scoreUnit")));
    } else if (key == "exit_codes") {
      put(key, statuses_text(value));
    } else if (value.is_primitive()) {
      put(key, scalar_text(value));
    }
  }
  sheet.rows.push_back(std::move(row));
  sheet.check_limits();
}

}  // namespace

bool looks_like_json(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') || (text.starts_with('[') && trim(text.substr(1)).starts_with('{'));
}

Sheet json_sheet(std::string_view text) try {
  // Google Benchmark writes numbers that JSON does not have.
  std::string valid(text);
  for (const char* number : {"\": NaN", "\": -NaN", "\": Infinity", "\": -Infinity"}) {
    valid = replace_all(std::move(valid), number, "\":null");
  }
  const auto document = nlohmann::json::parse(valid);
  const nlohmann::json* list = &document;
  for (const char* key : {"results", "benchmarks"}) {
    if (document.contains(key)) list = &document[key];
  }
  if (!list->is_array()) {
    refuse("this JSON is no list of runs, and has no 'results' or 'benchmarks'");
  }
  Sheet sheet{.delimiter = kNoDelimiter, .has_lines = false};
  std::map<std::string, std::size_t> columns;
  for (const auto& object : *list) {
    if (!object.is_object()) refuse("entry {} is not a JSON object", sheet.rows.size() + 1);
    add_object(sheet, columns, object);
  }
  return sheet;
} catch (const nlohmann::json::exception& error) {
  refuse("this is not a JSON list of runs ({})", error.what());
}

}  // namespace howbig
