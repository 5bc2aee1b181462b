#include "table/series.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

// The factors in cost beyond which runs are not repeats of one another. The less a title suggests
// a setting, the more it takes.
constexpr double kApartUnderAnyTitle = 1.15;
constexpr double kApartUnderRemark = 1.25;
constexpr double kApartBeyondNoise = 2;
constexpr std::size_t kSizesThatShowATrend = 3;

/// A run, with numbers for its series so far and for its value in the column.
struct Marked {
  const Probe* probe;
  std::size_t series;
  std::size_t value;
};

/// Each is a factor of 1 or more, in the resource that shows most.
struct Contrast {
  double typical = 1;  ///< On average, over the larger sizes.
  double steady = 1;   ///< At every one of enough sizes, and in the same direction.
  double fall = 1;  ///< The most that cost falls from a size to the next, where the value changes.
};

// What an overrun without a number is taken to have cost, in budgets.
constexpr double kUnmeasuredOverrun = 2;

struct LogMean {
  double sum = 0;
  int count = 0;
  double mean() const { return sum / count; }
};

// By series and size, and then by value.
using Costs = std::map<std::pair<std::size_t, Size>, std::map<std::size_t, LogMean>>;

Costs costs_of(const std::vector<Marked>& runs, const std::string& resource, double limit) {
  Costs costs;
  for (const auto& [probe, series, value] : runs) {
    double cost = probe->used()[resource];
    if (cost <= 0 && probe->outcome == overrun_of(resource)) cost = kUnmeasuredOverrun * limit;
    if (cost <= 0) continue;
    LogMean& mean = costs[{series, probe->n}][value];
    mean.sum += std::log(cost);
    ++mean.count;
  }
  return costs;
}

double largest_fall(const Costs& costs) {
  double fall = 0;
  const Costs::value_type* below = nullptr;
  for (const auto& entry : costs) {
    const auto& [value, cost] = *entry.second.begin();
    if (below != nullptr && below->first.first == entry.first.first &&
        !below->second.contains(value)) {
      fall = std::max(fall, below->second.begin()->second.mean() - cost.mean());
    }
    below = &entry;
  }
  return std::exp(fall);
}

void add_gaps(Contrast& contrast, const Costs& costs, std::size_t enough_sizes) {
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::vector<double>> pairs;
  for (const auto& [slot, values] : costs) {
    const auto& [first, base] = *values.begin();
    for (const auto& [value, cost] : values) {
      if (value != first) pairs[{slot.first, first, value}].push_back(cost.mean() - base.mean());
    }
  }
  LogMean typical;
  for (const auto& [pair, gaps] : pairs) {
    for (std::size_t i = gaps.size() / 2; i < gaps.size(); ++i) {
      typical.sum += std::abs(gaps[i]);
      ++typical.count;
    }
    if (gaps.size() < enough_sizes) continue;
    const auto [least, most] = std::ranges::minmax_element(gaps);
    contrast.steady = std::max({contrast.steady, std::exp(*least), std::exp(-*most)});
  }
  if (typical.count > 0) contrast.typical = std::max(contrast.typical, std::exp(typical.mean()));
}

Contrast contrast_of(const std::vector<Marked>& runs, const Amounts& budget,
                     std::size_t enough_sizes) {
  Contrast contrast;
  for (const auto& [resource, limit] :
       budget.empty() ? Amounts{{resource::kTime, 0}, {resource::kMemory, 0}} : budget) {
    const Costs costs = costs_of(runs, resource, limit);
    add_gaps(contrast, costs, enough_sizes);
    contrast.fall = std::max(contrast.fall, largest_fall(costs));
  }
  return contrast;
}

// One column's distinct values, and where they occur.
class Partition {
 public:
  Partition(const std::vector<TableRun>& runs, const std::vector<std::size_t>& series,
            const Strings& cells) {
    std::map<std::string_view, std::size_t> known;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const auto [entry, is_new] = known.emplace(cells[i], values_.size());
      if (is_new) values_.push_back({cells[i], runs[i].probe.n});
      Value& value = values_[entry->second];
      value.recurs = value.recurs || value.first_size != runs[i].probe.n;
      marked_.push_back({&runs[i].probe, series[i], entry->second});
    }
  }

  const std::vector<Marked>& marked() const { return marked_; }
  const std::string& text(std::size_t value) const { return values_[value].text; }
  std::size_t count() const { return values_.size(); }

  /// Of the values that are not blank.
  template <class Test>
  bool all(Test test) const {
    return std::ranges::all_of(
        values_, [&](const Value& value) { return is_blank(value.text) || test(value.text); });
  }
  std::size_t recurring() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        values_, [](auto& value) { return value.recurs && !is_blank(value.text); }));
  }
  /// A setting is tried at several sizes. A measurement, a date or a job's number seldom returns.
  bool recurs() const {
    const auto rows = std::ranges::count_if(marked_, [&](const Marked& run) {
      return values_[run.value].recurs && !is_blank(text(run.value));
    });
    return 2 * recurring() >= count() || 2 * rows >= std::ssize(marked_);
  }

  /// Whether two runs of one series, and perhaps of one size, differ in it.
  bool splits(bool a_size) const {
    std::map<std::pair<std::size_t, Size>, std::size_t> first;
    return std::ranges::any_of(marked_, [&](const Marked& run) {
      const std::pair slot(run.series, a_size ? run.probe->n : 0);
      return (a_size || !is_blank(text(run.value))) &&
             first.emplace(slot, run.value).first->second != run.value;
    });
  }
  /// Every value was run at every size.
  bool is_grid() const {
    std::set<Size> sizes;
    std::set<std::pair<Size, std::size_t>> pairs;
    for (const Marked& run : marked_) {
      sizes.insert(run.probe->n);
      pairs.emplace(run.probe->n, run.value);
    }
    return sizes.size() > 1 && pairs.size() == sizes.size() * count();
  }
  /// 0, 1, 2 or 1, 2, 3.
  bool counts() const {
    return all([&](const std::string& text) {
      const auto number = to_integer(text);
      return number >= 0 && *number <= std::ssize(values_);
    });
  }
  /// Numbers that a person would choose: tens, powers of two, or multiples of the size.
  bool is_round() const {
    return std::ranges::all_of(marked_, [&](const Marked& run) {
      const Size number = to_integer(text(run.value)).value_or(0);
      return number > 0 &&
             (number % 10 == 0 || std::has_single_bit(static_cast<std::uint64_t>(number)) ||
              (run.probe->n > 1 && number % run.probe->n == 0));
    });
  }

 private:
  struct Value {
    std::string text;
    Size first_size;
    bool recurs = false;
  };
  std::vector<Value> values_;
  std::vector<Marked> marked_;
};

bool numbers_differ(const Partition& column, const Amounts& budget) {
  const bool grid = column.is_grid();
  if (grid && !column.counts()) return true;
  const bool planned = grid || column.is_round();
  if (!planned && !column.recurs()) return false;
  // A coarse measurement recurs too, and then noise alone must not split the runs.
  const Contrast contrast = contrast_of(column.marked(), budget, kSizesThatShowATrend);
  return contrast.steady > kApartUnderAnyTitle ||
         contrast.typical > (planned ? kApartUnderAnyTitle : kApartBeyondNoise);
}

bool words_differ(const Partition& column, const Amounts& budget) {
  if (column.recurs()) return true;
  const auto& runs = column.marked();
  if (std::ranges::any_of(runs, [&](auto& run) { return is_blank(column.text(run.value)); })) {
    return false;
  }
  const bool one_size =
      std::ranges::all_of(runs, [&](auto& run) { return run.probe->n == runs[0].probe->n; });
  return column.all(std::not_fn(has_digit)) ||
         (one_size && contrast_of(runs, budget, 1).typical > kApartBeyondNoise);
}

// Overruns are left out, since it is they that get run again, on another day and with a note.
bool remarks_differ(const Partition& column, const Amounts& budget) {
  std::vector<Marked> finished = column.marked();
  std::erase_if(finished, [](const Marked& run) { return run.probe->outcome != Outcome::ok; });
  return column.recurs() && contrast_of(finished, budget, 2).steady > kApartUnderRemark;
}

bool counters_differ(const Partition& column, const Amounts& budget) {
  // Among many repeats, some two differ at a few sizes by chance.
  const std::size_t enough = std::max(kSizesThatShowATrend, column.count());
  // The first of several repeats may be a cold start.
  std::vector<Marked> warm = column.marked();
  std::erase_if(warm, [&](const Marked& run) { return run.value == 0 && column.count() > 2; });
  return column.recurs() && contrast_of(warm, budget, enough).steady >
                                (column.counts() ? kApartBeyondNoise : kApartUnderRemark);
}

bool makes_series(const Partition& column, Purpose purpose, const Amounts& budget) {
  if (purpose == Purpose::program && column.splits(/*a_size=*/false)) return true;
  const bool numeric = column.all(is_quantity);
  if (!column.splits(/*a_size=*/true)) {
    return purpose == Purpose::unknown && !numeric && column.recurring() == column.count() &&
           contrast_of(column.marked(), budget, 1).fall > kApartBeyondNoise;
  }
  if (purpose == Purpose::program || purpose == Purpose::setting) return true;
  if (purpose == Purpose::seed && column.all(has_digit)) return false;
  if (purpose == Purpose::counter && column.all(has_digit)) return counters_differ(column, budget);
  const bool answers =
      column.all([](const std::string& text) { return outcome_in(text).has_value(); });
  if (purpose == Purpose::remark || (purpose == Purpose::statistic && numeric) || answers) {
    return remarks_differ(column, budget);
  }
  return numeric ? numbers_differ(column, budget) : words_differ(column, budget);
}

// Makes "./sort {n}" of "./sort 100" and "./sort 200", so that they count as one value.
void mask_sizes(Strings& cells, const std::vector<TableRun>& runs) {
  constexpr std::size_t kMostPatterns = 64;
  std::map<std::string, std::set<Size>> sizes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (is_quantity(cells[i])) return;
    const Size n = runs[i].probe.n;
    sizes[cells[i]].insert(n);
    sizes[replace_all(cells[i], std::to_string(n), kSizeMark)].insert(n);
  }
  // The size may also occur by chance, as in "-j 1 1". The pattern that fits most sizes is right.
  std::multimap<std::size_t, std::string_view, std::greater<>> patterns;
  for (const auto& [pattern, seen] : sizes) {
    if (seen.size() > 1 && pattern.contains(kSizeMark)) patterns.emplace(seen.size(), pattern);
  }
  while (patterns.size() > kMostPatterns) patterns.erase(std::prev(patterns.end()));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string size = std::to_string(runs[i].probe.n);
    const auto fits = std::ranges::find_if(patterns, [&](const auto& pattern) {
      return replace_all(std::string(pattern.second), kSizeMark, size) == cells[i];
    });
    if (fits != patterns.end() && fits->first > sizes[cells[i]].size()) cells[i] = fits->second;
  }
}

// Programs and settings first, as the other columns are judged within their series.
auto splitters(const Sheet& sheet, const Columns& columns) {
  std::set<std::tuple<int, std::size_t, Purpose>> found;
  for (const std::size_t column : columns.others) {
    const std::string& title = sheet.title(column);
    if (!sheet.may_be_setting(column)) continue;
    Purpose purpose = sheet.setting_titles ? Purpose::setting : purpose_of(title);
    if (column == columns.names ||
        (sheet.setting_titles && has_word(title, {"benchmark", "tool", "set"}))) {
      purpose = Purpose::program;
    }
    int turn = purpose == Purpose::program || purpose == Purpose::setting ? 0 : 2;
    if (purpose == Purpose::unknown || squeezed(title) == "command") turn = 1;
    found.emplace(turn, column, purpose);
  }
  return found;
}

}  // namespace

std::vector<RunGroup> split_series(std::vector<TableRun> runs, const Sheet& sheet,
                                   const Columns& columns, const Amounts& budget) {
  std::vector<RunGroup> groups(1);
  std::vector<std::size_t> series(runs.size());
  for (const auto& [turn, column, purpose] : splitters(sheet, columns)) {
    Strings cells;
    cells.reserve(runs.size());
    for (const TableRun& run : runs) cells.emplace_back(run.row->at(column));
    if (std::ranges::adjacent_find(cells, std::not_equal_to()) == cells.end()) continue;
    if (column != columns.names) mask_sizes(cells, runs);
    const Partition partition(runs, series, cells);
    if (!makes_series(partition, purpose, budget)) continue;
    std::vector<RunGroup> finer;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> known;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const std::size_t value = partition.marked()[i].value;
      const auto [entry, is_new] = known.emplace(std::pair(series[i], value), finer.size());
      if (is_new) {
        finer.push_back(groups[series[i]]);
        finer.back().labels.emplace_back(sheet.title(column), partition.text(value));
      }
      if (finer.size() > kMostSeries) {
        refuse("'{}' makes more than {} series; choose some with --where, or pool them with {}",
               sheet.title(column), kMostSeries, where_option(sheet.title(column), kAnyValue));
      }
      series[i] = entry->second;
    }
    groups = std::move(finer);
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    groups[series[i]].runs.push_back(std::move(runs[i]));
  }
  return groups;
}

}  // namespace howbig
