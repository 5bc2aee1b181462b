#include "table/runs.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

void store(Probe& probe, const std::string& resource, double value) {
  const auto bytes = std::llround(std::min(value, 9e18));
  if (resource == "time") {
    probe.seconds = value;
  } else if (resource == "cpu") {
    probe.cpu_seconds = value;
  } else if (is_bytes(resource)) {
    (resource == "memory" ? probe.bytes : probe.gpu_bytes) = bytes;
  } else {
    probe.metrics[resource] = value;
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

// 2^20
std::optional<Size> power_in(std::string_view cell) {
  const std::size_t caret = cell.find('^');
  if (caret == cell.npos) return {};
  const Size base = to_integer(cell.substr(0, caret)).value_or(0);
  auto exponent = to_integer(cell.substr(caret + 1)).value_or(-1);
  if (base < 2 || exponent < 0) return {};
  Size power = 1;
  for (; exponent > 0; --exponent) {
    if (power > kLargestSize / base) return {};
    power *= base;
  }
  return power;
}

void keep_worse(std::optional<Outcome>& kept, std::optional<Outcome> outcome) {
  if (outcome && (!kept || kept == Outcome::ok)) kept = outcome;
}

// hyperfine gives the statuses of several runs. A solver may answer both 10 and 20 among them.
std::optional<Outcome> read_exit_status(std::string_view cell, Probe& probe) {
  constexpr int kMostStatus = 255;
  if (const auto outcome = outcome_in(cell)) return outcome;
  const auto status = to_integer(cell == "10 20" ? "10" : cell);
  if (!status || *status < 0 || *status > kMostStatus) return Outcome::failed;
  probe.exit_code = static_cast<int>(*status);
  return Outcome::ok;
}

}  // namespace

RunReader::RunReader(const Sheet& sheet, Columns columns, const Amounts& budget)
    : sheet_(sheet), columns_(std::move(columns)), budget_(budget), style_(sheet.delimiter) {
  column_styles_.emplace(columns_.size, style_);
  for (const Measure& measure : columns_.measures) column_styles_.emplace(measure.column, style_);
  for (auto& [column, own] : column_styles_) {
    for (const Row& row : sheet_.rows) own.observe(row.at(column));
    style_.learn_from(own);
  }
  for (Measure& measure : columns_.measures) {
    if (is_bytes(measure.resource) && !measure.unit && !measure.unit_column &&
        only_bytes_make_sense(measure)) {
      measure.unit = 1;
    }
  }
}

// Columns may be formatted differently, so a column's own cells are asked first.
const NumberStyle& RunReader::style_of(std::size_t column) const {
  const NumberStyle& own = column_styles_.at(column);
  return own.is_settled() ? own : style_;
}

// Bare amounts of memory have no safe unit, unless in any larger one they would be absurd.
bool RunReader::only_bytes_make_sense(const Measure& measure) const {
  const auto limit = budget_.find(measure.resource);
  const double absurd_kibibytes = limit != budget_.end() ? 16 * limit->second / 1024 : 1e9;
  // A title of the author's own may hold a unit that is not known here.
  return rank_as(measure.resource, sheet_.title(measure.column)) &&
         std::any_of(sheet_.rows.begin(), sheet_.rows.end(), [&](const Row& row) {
           std::string digits(row.at(measure.column));
           std::erase_if(digits, [](char c) { return c == ' ' || c == '\''; });
           if (std::count(digits.begin(), digits.end(), ',') > 1) std::erase(digits, ',');
           if (std::count(digits.begin(), digits.end(), '.') > 1) std::erase(digits, '.');
           return to_number(digits) > absurd_kibibytes;
         });
}

std::optional<double> RunReader::unit_of(const Measure& measure, const Row& row) const {
  if (!measure.unit_column) return measure.unit;
  const std::string_view name = row.at(*measure.unit_column);
  const bool bytes = is_bytes(measure.resource);
  if (const auto unit = bytes ? bytes_in_unit(name) : seconds_in_unit(bare_unit(name))) return unit;
  if (bytes && !budget_.contains(measure.resource)) return {};
  refuse("'{}' under '{}' is not a unit of {}; mend it, or choose the rows with --where", name,
         sheet_.title(*measure.unit_column), bytes ? "memory" : "time");
}

std::optional<double> RunReader::quantity(const Measure& measure, const Row& row,
                                          std::string_view written) const {
  const bool bytes = is_bytes(measure.resource);
  const std::string text =
      style_of(measure.column)
          .plain(central_value(written), bytes && measure.unit == 1 && written.back() <= '9');
  if (const auto number = to_number(text)) {
    if (*number < 0) refuse("'{}' is negative", written);
    const auto unit = unit_of(measure, row);
    if (unit || !bytes) return *number * unit.value_or(1);
    if (!budget_.contains(measure.resource)) return {};
    refuse("'{0}' has no unit; write {0} MiB, say, or give {1}", written,
           column_option(measure.resource, sheet_.title(measure.column) + " (MiB)"));
  }
  if (bytes) return parse_bytes(text);
  if (!is_timed(measure.resource)) refuse("'{}' is not a number", written);
  return contains(text, ":") ? clock_time(replace_all(text, ",", "."))
                             : parse_duration(bare_unit(text));
}

std::optional<Outcome> RunReader::stated_outcome(const Row& row) const {
  std::optional<Outcome> stated;
  if (columns_.outcome && !is_blank(row.at(*columns_.outcome))) {
    stated = outcome_in(row.at(*columns_.outcome));
    if (!stated) {
      refuse("'{}' is not an outcome; write ok, timeout, memout or failed",
             row.at(*columns_.outcome));
    }
  }
  for (const Flag& flag : columns_.flags) {
    if (truth_in(row.at(flag.column)) == true) keep_worse(stated, flag.outcome);
  }
  return stated;
}

std::optional<Size> RunReader::size_of(const Row& row) const {
  const std::string_view cell = row.at(columns_.size);
  const bool prose = !has_digit(cell.substr(0, 1)) && contains(cell, " ");
  if (!has_digit(cell) || prose || cell.starts_with('#')) return {};
  if (const auto power = power_in(cell)) return power;
  return parse_size(style_of(columns_.size).plain(side_of_square(cell), true));
}

std::optional<TableRun> RunReader::read(const Row& row, Size n) const {
  TableRun run{&row, {.n = n}};
  std::optional<Outcome> stated = stated_outcome(row);
  bool measured = false;
  for (const Measure& measure : columns_.measures) {
    std::string_view text = row.at(measure.column);
    if (is_blank(text)) continue;
    if (const auto outcome = outcome_in(text)) {
      keep_worse(stated, outcome);
      continue;
    }
    if (text.starts_with('>') && text.size() > 1) {
      stated = overrun_of(measure.resource);
      text = trim(text.substr(1));
    }
    if (const auto value = quantity(measure, row, text)) {
      store(run.probe, measure.resource, *value);
      measured = true;
    }
  }
  // These say less than an outcome does: that something went wrong, but not what.
  for (const Flag& flag : columns_.flags) {
    if (flag.outcome == Outcome::ok && truth_in(row.at(flag.column)) == false) {
      const auto limit = budget_.find("time");
      const bool used_up = limit != budget_.end() && run.probe.seconds >= limit->second;
      keep_worse(stated, used_up ? Outcome::timeout : Outcome::failed);
    }
  }
  if (!stated && columns_.exit_status && !is_blank(row.at(*columns_.exit_status))) {
    stated = read_exit_status(row.at(*columns_.exit_status), run.probe);
  }
  if (!stated && !measured) return {};
  run.stated = stated.has_value();
  run.probe.outcome = stated.value_or(Outcome::ok);
  return run;
}

}  // namespace howbig
