#include "table/table.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/layout.hpp"
#include "table/numbers.hpp"

namespace howbig {
namespace {

class Reader {
 public:
  Reader(Layout layout, const Amounts& budget)
      : layout_(std::move(layout)), budget_(budget), style_(layout_.delimiter) {}

  RunTable read() {
    if (layout_.rows.empty()) return {};
    header_ = std::move(layout_.rows.front());
    layout_.rows.erase(layout_.rows.begin());
    take_units_row();
    std::erase_if(layout_.rows, [&](const Row& row) { return is_decoration(row); });
    for (const Row& row : layout_.rows) {
      for (const auto& [meaning, column] : layout_.columns) {
        style_.observe(cell(row, meaning));
        column_styles_.try_emplace(meaning, layout_.delimiter)
            .first->second.observe(cell(row, meaning));
      }
    }
    check_columns();
    check_one_series();
    for (const Row& row : layout_.rows) {
      within(fmt::format("line {}", row.line), [&] { read_row(row); });
    }
    return std::move(table_);
  }

 private:
  std::string_view cell(const Row& row, std::string_view meaning) const {
    const auto column = layout_.columns.find(meaning);
    if (column == layout_.columns.end() || column->second.index >= row.cells.size()) return {};
    return row.cells[column->second.index];
  }

  // Columns may be formatted differently, so a column's own cells are asked first.
  const NumberStyle& style_of(const std::string& meaning) const {
    const NumberStyle& own = column_styles_.at(meaning);
    return own.is_settled() ? own : style_;
  }

  // A row below the header that has no digits, and a unit under a measured column.
  void take_units_row() {
    if (layout_.rows.empty() ||
        join(layout_.rows.front().cells, "").find_first_of("0123456789") != std::string::npos) {
      return;
    }
    bool any = false;
    for (auto& [meaning, column] : layout_.columns) {
      const auto words = split(cell(layout_.rows.front(), meaning), "()[] ");
      if (words.size() != 1 || meaning == "n") continue;
      if (const auto unit =
              is_bytes(meaning) ? bytes_in_unit(words[0]) : seconds_in_unit(words[0])) {
        column.unit = unit;
        any = true;
      }
    }
    if (any) layout_.rows.erase(layout_.rows.begin());
  }

  // A comment, a repeated header, the rule of a Markdown table, a total, or a note below the table.
  bool is_decoration(const Row& row) const {
    const std::string size = lower(cell(row, "n"));
    const auto filled =
        std::count_if(row.cells.begin(), row.cells.end(), std::not_fn(&std::string::empty));
    const bool wordy = size.find_first_of("0123456789") != 0;
    return row.cells.front().starts_with("# ") || size.starts_with('#') ||
           row.cells == header_.cells ||
           (wordy &&
            (filled == 1 || std::all_of(row.cells.begin(), row.cells.end(), is_blank) ||
             contains(size, "---") || matches_any({"total*", "sum"}, lower(row.cells.front()))));
  }

  void check_columns() {
    const bool has_outcomes = layout_.columns.contains("outcome");
    for (const auto& [resource, limit] : budget_) {
      if (!layout_.columns.contains(resource) && !has_outcomes) {
        refuse("line {0}: the budget limits {1}, but no column is named {1} or outcome",
               header_.line, resource);
      }
    }
    // A column that merely has a usual name, such as a "result" of 42, is not the outcome.
    if (has_outcomes && lower(layout_.columns["outcome"].title) == "result" &&
        std::none_of(layout_.rows.begin(), layout_.rows.end(),
                     [&](const Row& row) { return outcome_in(cell(row, "outcome")); })) {
      layout_.columns.erase("outcome");
    }
    for (auto& [meaning, column] : layout_.columns) {
      if (is_bytes(meaning) && !column.unit && only_bytes_make_sense(meaning)) column.unit = 1;
    }
  }

  // Bare amounts of memory have no safe unit, unless in any larger one they would be absurd.
  bool only_bytes_make_sense(const std::string& meaning) const {
    const auto limit = budget_.find(meaning);
    const double absurd_kibibytes = limit != budget_.end() ? 16 * limit->second / 1024 : 1e9;
    return std::any_of(layout_.rows.begin(), layout_.rows.end(), [&](const Row& row) {
      std::string digits(cell(row, meaning));
      std::erase_if(digits, [](char c) { return c == ' ' || c == '\''; });
      if (std::count(digits.begin(), digits.end(), ',') > 1) std::erase(digits, ',');
      if (std::count(digits.begin(), digits.end(), '.') > 1) std::erase(digits, '.');
      return to_number(digits) > absurd_kibibytes;
    });
  }

  // Rows of several programs would be read as repeats of one, and the fastest would win.
  void check_one_series() const {
    for (std::size_t index = 0; index < header_.cells.size(); ++index) {
      const std::string title = lower(header_.cells[index]);
      if (!matches_any(
              {"command", "tool", "solver", "model", "algorithm", "program", "parameter_*"},
              title)) {
        continue;
      }
      const bool varies_with_size = title == "command" || title.starts_with("parameter_");
      std::map<std::string_view, std::string_view> seen;
      for (const Row& row : layout_.rows) {
        if (index >= row.cells.size() || row.cells[index].empty()) continue;
        const std::string_view first =
            seen.emplace(varies_with_size ? cell(row, "n") : "", row.cells[index]).first->second;
        if (first == row.cells[index]) continue;
        refuse("line {}: the table mixes '{}' and '{}' under '{}'; give the rows of one at a time",
               row.line, first, row.cells[index], header_.cells[index]);
      }
    }
  }

  std::optional<double> quantity(const std::string& meaning, const Column& column,
                                 std::string_view written) const {
    const std::string text = style_of(meaning).plain(
        written, is_bytes(meaning) && column.unit == 1 && written.back() <= '9');
    const bool is_time = meaning == "time" || meaning == "cpu" || meaning.ends_with("seconds");
    if (const auto number = to_number(text)) {
      if (*number < 0) refuse("'{}' is negative", written);
      if (column.unit || !is_bytes(meaning)) return *number * column.unit.value_or(1);
      if (!budget_.contains(meaning)) return {};
      refuse("'{0}' has no unit; write {0} MiB, say, or title the column '{1} (MiB)' or 'bytes'",
             written, column.title);
    }
    if (is_bytes(meaning)) return parse_bytes(text);
    if (!is_time) refuse("'{}' is not a number", written);
    return contains(text, ":") ? clock_time(replace_all(text, ",", ".")) : parse_duration(text);
  }

  static void store(Probe& probe, const std::string& meaning, double value) {
    const auto bytes = std::llround(std::min(value, 9e18));
    if (meaning == "time") {
      probe.seconds = value;
    } else if (meaning == "cpu") {
      probe.cpu_seconds = value;
    } else if (is_bytes(meaning)) {
      (meaning == "memory" ? probe.bytes : probe.gpu_bytes) = bytes;
    } else {
      probe.metrics[meaning] = value;
    }
  }

  void read_row(const Row& row) {
    if (row.cells.size() > header_.cells.size() &&
        !std::all_of(row.cells.begin() + std::ssize(header_.cells), row.cells.end(), is_blank)) {
      refuse(
          "the row has more cells than the header; put quotes round a number with a comma in it");
    }
    Probe probe{.index = static_cast<int>(table_.probes.size()) + 1};
    probe.n = parse_size(style_of("n").plain(cell(row, "n"), true));
    std::optional<Outcome> stated;
    for (const auto& [meaning, column] : layout_.columns) {
      std::string_view text = cell(row, meaning);
      if (meaning == "n" || is_blank(text)) continue;
      if (const auto outcome = outcome_in(text)) {
        if (!stated || stated == Outcome::ok) stated = outcome;
        continue;
      }
      if (meaning == "outcome") {
        refuse("'{}' is not an outcome; write ok, timeout, memout or failed", text);
      }
      if (text.starts_with('>') && text.size() > 1) {
        stated = overrun_of(meaning);
        text = trim(text.substr(1));
      }
      if (const auto value = quantity(meaning, column, text)) store(probe, meaning, *value);
    }
    if (!stated && probe.used().empty()) return;  // Not run yet.
    probe.outcome = stated.value_or(Outcome::ok);
    judge(probe, row, stated.has_value());
    table_.probes.push_back(std::move(probe));
  }

  void judge(Probe& probe, const Row& row, bool stated) {
    const Amounts used = probe.used();
    probe.completed = probe.outcome == Outcome::ok;
    if (probe.outcome == Outcome::timeout) {
      probe.limited_by = budget_.contains("cpu") && !budget_.contains("time") ? "cpu" : "time";
    }
    if (probe.outcome == Outcome::cpuout) probe.limited_by = "cpu";
    if (probe.outcome == Outcome::memout) {
      probe.limited_by =
          budget_.contains("gpu_memory") && !budget_.contains("memory") ? "gpu_memory" : "memory";
    }
    std::string unmeasured;
    for (const auto& [resource, limit] : budget_) {
      const auto amount = used.find(resource);
      if (amount == used.end()) {
        unmeasured = resource;
      } else if (amount->second > limit &&
                 (probe.outcome == Outcome::ok || probe.outcome == Outcome::over)) {
        probe.outcome = overrun_of(resource);
        probe.limited_by = resource;
      } else if (resource == probe.limited_by && is_duration(resource) && amount->second > 0 &&
                 amount->second < 0.9 * limit) {
        table_.warnings.push_back(fmt::format(
            "line {}: size {} was stopped after {}, short of the budget, so it proves nothing",
            row.line, probe.n, format_duration(amount->second)));
        probe.outcome = Outcome::interrupted;
      }
    }
    if (probe.outcome == Outcome::ok && !stated && !unmeasured.empty()) {
      refuse("size {} has no {} and no outcome, so whether it fits is unknown; fill in either",
             probe.n, unmeasured);
    }
  }

  Layout layout_;
  const Amounts& budget_;
  NumberStyle style_;
  std::map<std::string, NumberStyle> column_styles_;
  Row header_;
  RunTable table_;
};

}  // namespace

RunTable parse_table(std::string_view text, const Amounts& budget) {
  return Reader(find_layout(text, budget), budget).read();
}

RunTable read_table(const fs::path& path, const Amounts& budget) {
  const std::string text = read_user_text(path, kMostTableMebibytes);
  return within(path == "-" ? "standard input" : path.string(),
                [&] { return parse_table(text, budget); });
}

}  // namespace howbig
