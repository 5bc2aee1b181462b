#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/numbers.hpp"
#include "table/series.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

// A double would round a large count. One too long for 64 bits stays text, as a probe's does.
Scalar exact_metric(double value, const std::string& text) {
  if (text.find_first_not_of("0123456789") != text.npos || to_number(text) != value) return value;
  const auto whole = to_integer(text);
  return whole ? Scalar(*whole) : Scalar(text);
}

void store(Probe& probe, const std::string& resource, double value, const std::string& text) {
  const auto bytes = std::llround(std::min(value, 9e18));
  if (resource == resource::kTime) {
    probe.seconds = value;
  } else if (resource == resource::kCpu) {
    probe.cpu_seconds = value;
  } else if (is_bytes(resource)) {
    (resource == resource::kMemory ? probe.bytes : probe.gpu_bytes) = bytes;
  } else {
    probe.metrics[resource] = exact_metric(value, text);
  }
}

// The side of 512x512.
std::string_view side_of_square(std::string_view cell) {
  for (const std::string_view times : {"x", "X", "\u00D7"}) {
    const std::size_t at = cell.find(times);
    const std::string_view side = trim(cell.substr(0, at));
    if (at != cell.npos && side == trim(cell.substr(at + times.size()))) return side;
  }
  return cell;
}

class RunReader {
 public:
  RunReader(const Sheet& sheet, Columns columns, const Amounts& budget)
      : sheet_(sheet), columns_(std::move(columns)), budget_(budget), style_(sheet.delimiter) {
    column_styles_.emplace(columns_.size, style_);
    for (const Measure& measure : columns_.measures) column_styles_.emplace(measure.column, style_);
    for (auto& [column, own] : column_styles_) {
      for (const Row& row : sheet_.rows) {
        own.observe(row.at(column));
        style_.observe(row.at(column));
      }
    }
    for (Measure& measure : columns_.measures) {
      if (is_bytes(measure.resource) && !measure.unit && !measure.unit_column &&
          only_bytes_make_sense(measure)) {
        measure.unit = 1;
      }
    }
  }

  std::optional<Size> size_of(const Row& row) const {
    const std::string_view cell = row.at(columns_.size);
    const bool prose = !has_digit(cell.substr(0, 1)) && cell.contains(" ");
    if (!has_digit(cell) || prose || cell.starts_with('#')) return {};
    try {
      // A name has no thousands separators.
      return size_in(columns_.names ? std::string(cell)
                                    : style_of(columns_.size).plain(side_of_square(cell), true));
    } catch (const UserError& error) {
      refuse("{}; if '{}' does not hold the sizes, give {}", error.what(),
             sheet_.title(columns_.names.value_or(columns_.size)),
             column_option(kSizeRole, "TITLE"));
    }
  }

  std::optional<TableRun> read(const Row& row, Size n) const {
    TableRun run{&row, {.n = n}};
    bool measured = false;
    for (const Measure& measure : columns_.measures) measured |= read_measure(measure, run);
    for (const Witness& witness : columns_.witnesses) hear(witness, sheet_, budget_, run);
    if (!measured && !run.stated && !run.probe.exit_code) return {};
    return run;
  }

 private:
  // Columns may be formatted differently, so a column's own cells are asked first.
  const NumberStyle& style_of(std::size_t column) const {
    const NumberStyle& own = column_styles_.at(column);
    return own.is_settled() ? own : style_;
  }

  // Bare amounts of memory have no safe unit, unless in any larger one they would be absurd.
  bool only_bytes_make_sense(const Measure& measure) const {
    const auto limit = budget_.find(measure.resource);
    const double absurd_kibibytes = limit != budget_.end() ? 16 * limit->second / 1024 : 1e9;
    // A title of the author's own may hold a unit that is not known here.
    const auto is_absurd = [&](std::string_view cell) {
      std::string digits(cell);
      std::erase_if(
          digits, [&](char c) { return c == ' ' || (c < '0' && std::ranges::count(cell, c) > 1); });
      return to_number(replace_all(digits, "'", "")) > absurd_kibibytes;
    };
    return rank_as(measure.resource, sheet_.title(measure.column)) &&
           sheet_.any(measure.column, is_absurd);
  }

  std::optional<double> unit_of(const Measure& measure, const Row& row) const {
    if (!measure.unit_column) return measure.unit;
    const std::string_view name = row.at(*measure.unit_column);
    const bool bytes = is_bytes(measure.resource);
    if (const auto unit = bytes ? bytes_in_unit(name) : seconds_in_unit(bare_unit(name))) {
      return unit;
    }
    refuse("'{}' under '{}' is not a unit of {}; mend it, or choose the rows with --where", name,
           sheet_.title(*measure.unit_column), bytes ? "memory" : "time");
  }

  std::string plain_amount(const Measure& measure, std::string_view written) const {
    const bool whole = is_bytes(measure.resource) && measure.unit == 1 && written.back() <= '9';
    return style_of(measure.column).plain(central_value(written), whole);
  }

  double quantity(const Measure& measure, const Row& row, std::string_view written,
                  const std::string& text) const {
    const bool bytes = is_bytes(measure.resource);
    const double own_unit = seconds_per_unit(measure.resource).value_or(1);
    if (const auto number = to_number(text)) {
      if (*number < 0) refuse("'{}' is negative", written);
      if (measure.clock_field > 1) refuse("'{}' is not of the form h:mm", written);
      const auto unit = unit_of(measure, row);
      if (unit.value_or(own_unit) == own_unit && !bytes) return *number;
      if (unit) return decimal(*number * *unit / own_unit);
      refuse("'{0}' has no unit; write {0} MiB, say, or give {1}", written,
             column_option(measure.resource, sheet_.title(measure.column) + " (MiB)"));
    }
    if (bytes) return parse_bytes(text);
    if (!is_timed(measure.resource)) refuse("'{}' is not a number", written);
    const double seconds = text.contains(":")
                               ? clock_time(replace_all(text, ",", "."), measure.clock_field)
                               : parse_duration(bare_unit(text));
    return decimal(seconds / own_unit);
  }

  void note_lower_bound(const std::string& resource, double amount, TableRun& run) const {
    constexpr double kEqualButForRounding = 0.999;
    const auto limit = budget_.find(resource);
    const bool is_short = limit != budget_.end() && amount < kEqualButForRounding * limit->second;
    if (is_short) run.short_bounds[resource] = amount;
    // A bare failure yields to any cause that another cell gives.
    run.note(is_short ? Outcome::failed : overrun_of(resource));
  }

  // Returns whether the cell holds an amount.
  bool read_measure(const Measure& measure, TableRun& run) const try {
    const std::string_view cell = run.row->at(measure.column);
    const auto outcome = outcome_in(cell);
    if (outcome) run.note(*outcome, cell);
    if (outcome || is_blank(cell)) return false;
    const bool bound = cell.size() > 1 && (cell.front() == '<' || cell.front() == '>');
    const std::string_view written = trim(cell.substr(bound ? 1 : 0));
    const std::string text = plain_amount(measure, written);
    const double value = quantity(measure, *run.row, written, text);
    const auto limit = budget_.find(measure.resource);
    if (cell.front() == '<' && limit != budget_.end() && value > limit->second) {
      refuse("'{}' may or may not be within the budget; write the amount", cell);
    }
    if (cell.front() == '>') note_lower_bound(measure.resource, value, run);
    store(run.probe, measure.resource, value, text);
    return true;
  } catch (const UserError&) {
    if (measure.needed) throw;
    return false;
  }

  const Sheet& sheet_;
  Columns columns_;
  const Amounts& budget_;
  NumberStyle style_;
  std::map<std::size_t, NumberStyle> column_styles_;
};

}  // namespace

std::vector<TableRun> read_runs(const Sheet& sheet, const Columns& columns, const TableQuery& query,
                                Strings& warnings) {
  const RunReader reader(sheet, columns, query.budget);
  const std::vector<const Row*> rows = select_rows(sheet, columns.size, query);
  std::vector<TableRun> runs;
  runs.reserve(rows.size());
  std::vector<const Row*> sizeless;
  for (const Row* row : rows) {
    sheet.reading(*row, [&] {
      if (const auto n = reader.size_of(*row)) {
        if (auto run = reader.read(*row, *n)) runs.push_back(std::move(*run));
      } else if (!row->at(columns.size).starts_with('#') &&
                 !matches_any({"total*", "sum"}, lower(row->at(0)))) {
        sizeless.push_back(row);
      }
    });
  }
  if (sizeless.empty()) return runs;
  if (sizeless.size() == rows.size()) {
    refuse("no row has a size under '{}'; give {} with one of {}",
           sheet.title(columns.names.value_or(columns.size)), column_option(kSizeRole, "TITLE"),
           quoted_list(sheet.header.cells));
  }
  warnings.push_back(fmt::format(
      "{} has no size, and is left out{}", sheet.place(*sizeless.front()),
      sizeless.size() > 1 ? fmt::format(", with {} more like it", sizeless.size() - 1) : ""));
  return runs;
}

}  // namespace howbig
