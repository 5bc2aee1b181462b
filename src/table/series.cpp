#include "table/series.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/contrast.hpp"
#include "table/names.hpp"
#include "table/selection.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

// The factors in cost beyond which runs are not repeats of one another. The less a title suggests
// a setting, the more it takes.
constexpr double kApartUnderAnyTitle = 1.15;
constexpr double kApartUnderRemark = 1.25;
constexpr double kApartBeyondNoise = 2;
constexpr std::size_t kSizesThatShowATrend = 3;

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
    return std::all_of(values_.begin(), values_.end(), [&](const Value& value) {
      return is_blank(value.text) || test(value.text);
    });
  }
  bool has_blank() const {
    return std::any_of(values_.begin(), values_.end(),
                       [](auto& value) { return is_blank(value.text); });
  }
  std::size_t recurring() const {
    return static_cast<std::size_t>(std::count_if(values_.begin(), values_.end(), [](auto& value) {
      return value.recurs && !is_blank(value.text);
    }));
  }
  /// A setting is tried at several sizes. A measurement, a date or a job's number seldom returns.
  bool recurs() const {
    const auto rows = std::count_if(marked_.begin(), marked_.end(), [&](const Marked& run) {
      return values_[run.value].recurs && !is_blank(text(run.value));
    });
    return 2 * recurring() >= count() || 2 * rows >= std::ssize(marked_);
  }
  bool has_one_size() const {
    return std::all_of(marked_.begin(), marked_.end(),
                       [&](const Marked& run) { return run.probe->n == marked_.front().probe->n; });
  }

  bool differs_within_series() const {
    std::map<std::size_t, std::size_t> first;
    return std::any_of(marked_.begin(), marked_.end(), [&](const Marked& run) {
      return !is_blank(text(run.value)) &&
             first.emplace(run.series, run.value).first->second != run.value;
    });
  }
  bool splits_a_size() const {
    std::map<std::pair<std::size_t, Size>, std::size_t> first;
    return std::any_of(marked_.begin(), marked_.end(), [&](const Marked& run) {
      return first.emplace(std::pair(run.series, run.probe->n), run.value).first->second !=
             run.value;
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
    return std::all_of(marked_.begin(), marked_.end(), [&](const Marked& run) {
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

bool numbers_make_series(const Partition& column, const Amounts& budget) {
  const bool grid = column.is_grid();
  if (grid && !column.counts()) return true;
  const bool planned = grid || column.is_round();
  if (!planned && !column.recurs()) return false;
  // A coarse measurement recurs too, and then noise alone must not split the runs.
  const Contrast contrast = contrast_of(column.marked(), budget, kSizesThatShowATrend);
  return contrast.steady > kApartUnderAnyTitle ||
         contrast.typical > (planned ? kApartUnderAnyTitle : kApartBeyondNoise);
}

bool words_make_series(const Partition& column, const Amounts& budget) {
  if (column.recurs()) return true;
  if (column.has_blank()) return false;
  return column.all(std::not_fn(has_digit)) ||
         (column.has_one_size() &&
          contrast_of(column.marked(), budget, 1).typical > kApartBeyondNoise);
}

// Overruns are left out, since it is they that get run again, on another day and with a note.
bool remarks_make_series(const Partition& column, const Amounts& budget) {
  std::vector<Marked> finished = column.marked();
  std::erase_if(finished, [](const Marked& run) { return run.probe->outcome != Outcome::ok; });
  return column.recurs() && contrast_of(finished, budget, 2).steady > kApartUnderRemark;
}

bool counters_make_series(const Partition& column, const Amounts& budget) {
  // Among many repeats, some two differ at a few sizes by chance.
  const std::size_t enough = std::max(kSizesThatShowATrend, column.count());
  return column.recurs() && contrast_of(column.marked(), budget, enough).steady >
                                (column.counts() ? kApartBeyondNoise : kApartUnderRemark);
}

bool makes_series(const Partition& column, Purpose purpose, const Amounts& budget) {
  if (purpose == Purpose::program && column.differs_within_series()) return true;
  const bool numeric = column.all(is_quantity);
  if (!column.splits_a_size()) {
    return purpose == Purpose::unknown && !numeric && column.recurring() == column.count() &&
           contrast_of(column.marked(), budget, 1).fall > kApartBeyondNoise;
  }
  if (purpose == Purpose::program || purpose == Purpose::setting) return true;
  if (purpose == Purpose::seed && column.all(has_digit)) return false;
  if (purpose == Purpose::counter && column.all(has_digit)) {
    return counters_make_series(column, budget);
  }
  const bool answers =
      column.all([](const std::string& text) { return outcome_in(text).has_value(); });
  if (purpose == Purpose::remark || (purpose == Purpose::statistic && numeric) || answers) {
    return remarks_make_series(column, budget);
  }
  return numeric ? numbers_make_series(column, budget) : words_make_series(column, budget);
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
    if (seen.size() > 1 && contains(pattern, kSizeMark)) patterns.emplace(seen.size(), pattern);
  }
  while (patterns.size() > kMostPatterns) patterns.erase(std::prev(patterns.end()));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string size = std::to_string(runs[i].probe.n);
    const auto fits = std::find_if(patterns.begin(), patterns.end(), [&](const auto& pattern) {
      return replace_all(std::string(pattern.second), kSizeMark, size) == cells[i];
    });
    if (fits != patterns.end() && fits->first > sizes[cells[i]].size()) cells[i] = fits->second;
  }
}

struct Splitter {
  std::size_t column;
  Purpose purpose;
};

// Programs and settings first, as the other columns are judged within their series.
std::vector<Splitter> splitters(const Sheet& sheet, const Columns& columns) {
  std::vector<Splitter> found;
  for (const std::size_t column : columns.others) {
    const std::string& title = sheet.title(column);
    Purpose purpose = purpose_of(title);
    if (const auto& settings = sheet.setting_titles) {
      if (std::count(settings->begin(), settings->end(), title) == 0) continue;
      const bool names_program = has_word(title, {"benchmark", "tool", "set"});
      purpose = names_program ? Purpose::program : Purpose::setting;
    }
    if (column == columns.names) purpose = Purpose::program;
    found.push_back({column, purpose});
  }
  const auto precedence = [&](const Splitter& splitter) {
    if (squeezed(sheet.title(splitter.column)) == "command") return 1;
    if (splitter.purpose == Purpose::program || splitter.purpose == Purpose::setting) return 0;
    return splitter.purpose == Purpose::unknown ? 1 : 2;
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const auto& a, const auto& b) { return precedence(a) < precedence(b); });
  return found;
}

}  // namespace

std::vector<RunGroup> split_series(std::vector<TableRun> runs, const Sheet& sheet,
                                   const Columns& columns, const Amounts& budget) {
  std::vector<RunGroup> groups(1);
  std::vector<std::size_t> series(runs.size());
  for (const auto& [column, purpose] : splitters(sheet, columns)) {
    Strings cells;
    cells.reserve(runs.size());
    for (const TableRun& run : runs) cells.emplace_back(run.row->at(column));
    if (std::adjacent_find(cells.begin(), cells.end(), std::not_equal_to()) == cells.end()) {
      continue;
    }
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
        finer.back().labels.push_back({sheet.title(column), partition.text(value)});
      }
      if (finer.size() > kMostSeries) {
        refuse("'{}' makes more than {} series; choose some with --where, or pool them with {}",
               sheet.title(column), kMostSeries, where_option(sheet.title(column), kAnyValue));
      }
      series[i] = entry->second;
    }
    groups = std::move(finer);
  }
  if (groups.size() == 1) {
    groups.front().runs = std::move(runs);
    return groups;
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    groups[series[i]].runs.push_back(std::move(runs[i]));
  }
  return groups;
}

}  // namespace howbig
