#include "table/columns.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

using Indices = std::vector<std::size_t>;

bool starts_with_digit(std::string_view cell) { return has_digit(cell.substr(0, 1)); }
bool is_name_with_number(std::string_view cell) {
  return has_digit(cell) && !is_quantity(cell) && !starts_with_digit(cell);
}
bool is_time_unit(std::string_view cell) { return seconds_in_unit(bare_unit(cell)).has_value(); }
bool is_memory_unit(std::string_view cell) { return bytes_in_unit(cell).has_value(); }
bool is_long_unit(std::string_view cell) {
  return is_unit(cell) && (cell.size() > 1 || cell == "s");
}

// Groups of three digits may be thousands; any other digits after a mark are a fraction.
bool could_be_size(std::string_view cell) {
  if (!starts_with_digit(cell) || has_time_unit(cell) || cell.find_first_of("-:/%") != cell.npos) {
    return false;
  }
  const std::size_t mark = cell.find_last_of(".,");
  const std::string_view tail = mark == cell.npos ? "" : cell.substr(mark + 1);
  return tail.find_first_not_of('0') == tail.npos || lower(tail).contains("e") ||
         (tail.size() == 3 && cell.front() != '0');
}

[[noreturn]] void ask(const Sheet& sheet, const std::string& role, const Indices& candidates) {
  Strings titles;
  for (const std::size_t column : candidates) titles.push_back(sheet.title(column));
  refuse("{} could each be the {} column; say which, as in {}", quoted_list(titles),
         replace_all(role, "_", " "), column_option(role, titles.front()));
}

// A title that does not say what was measured.
bool is_vague(const std::string& title) {
  return matches_any({"?", "mean", "median"}, squeezed(title));
}

class Assigner {
 public:
  Assigner(Sheet& sheet, const TableQuery& query) : sheet_(sheet), query_(query) {}

  Columns assign() {
    Strings resources = kResources;
    for (const auto& [resource, limit] : query_.budget) {
      if (!std::ranges::contains(resources, resource)) resources.push_back(resource);
    }
    for (const auto& [role, title] : query_.titles) {
      within(column_option(role, title), [&] { take_given(role, title); });
    }
    std::optional<std::size_t> size = size_ ? size_ : size_by_title();
    if (size) taken_.insert(*size);
    for (const std::size_t column : open()) {
      const auto witness = witness_at(sheet_, column, query_);
      if (witness) columns_.witnesses.push_back(*witness);
      if (witness && witness->kind != Witness::Kind::remark) taken_.insert(column);
    }
    unit_columns_ = select([&](std::size_t column) { return holds_units(column); });
    taken_.insert_range(unit_columns_);
    for (const std::string& resource : resources) find_by_usual_name(resource);
    for (const std::string& resource : resources) find_by_hint(resource);
    settle_size(size ? *size : size_by_elimination());
    columns_.others = open();
    for (auto* measures : {&columns_.measures, &columns_.alternatives}) {
      for (Measure& measure : *measures) measure.unit_column = unit_column_of(measure);
    }
    return std::move(columns_);
  }

 private:
  // Among the columns that have no role yet.
  template <class Test>
  Indices select(Test test) const {
    Indices found;
    for (std::size_t column = 0; column < sheet_.width(); ++column) {
      if (!taken_.contains(column) && test(column)) found.push_back(column);
    }
    return found;
  }

  Indices open() const {
    return select([](std::size_t) { return true; });
  }

  auto titled(const Strings& words) const {
    return [this, words](std::size_t column) { return has_word(sheet_.title(column), words); };
  }

  Indices best_ranked(const std::string& role, const Indices& columns) const {
    std::map<std::size_t, Indices> ranks;
    for (const std::size_t column : columns) {
      if (const auto rank = rank_as(role, sheet_.title(column))) ranks[*rank].push_back(column);
    }
    return ranks.empty() ? Indices() : ranks.begin()->second;
  }

  bool is_needed(const std::string& resource) const {
    return query_.budget.empty() ? resource == resource::kTime : query_.budget.contains(resource);
  }

  bool is_found(const std::string& resource) const {
    return std::ranges::contains(columns_.measures, resource, &Measure::resource);
  }

  void take_given(const std::string& role, const std::string& title) {
    if (role == kSizeRole) {
      const std::size_t colon = title.rfind(':');
      const auto place = to_integer(title.substr(colon + 1));
      if (!sheet_.find(title) && colon != title.npos && place > 0) {
        place_in_name_ = static_cast<std::size_t>(*place);
      }
      size_ = sheet_.require(place_in_name_ ? title.substr(0, colon) : title);
      taken_.insert(*size_);
      return;
    }
    // A unit may follow, and overrules the title's own.
    const std::size_t bracket = sheet_.find(title) ? title.npos : title.rfind('(');
    const std::size_t column = sheet_.require(trim(std::string_view(title).substr(0, bracket)));
    if (role == kOutcomeRole) return;
    const std::string spelled =
        bracket == title.npos ? sheet_.title(column) : title.substr(bracket);
    if (is_timed(role) && is_rate(spelled)) refuse("'{}' is a rate, not a time", spelled);
    add(columns_.measures, role, column, spelled);
  }

  void add(std::vector<Measure>& measures, const std::string& role, std::size_t column,
           const std::string& spelled) {
    taken_.insert(column);
    const auto unit = unit_in(role, spelled);
    if (!hides_scale(role, spelled) && (unit || !is_timed(role) || !ends_in_unclear_min(spelled))) {
      measures.push_back({role, column, unit, {}, clock_field(spelled), is_needed(role)});
    } else if (is_needed(role)) {
      refuse("the unit of '{}' is unclear; give {}", sheet_.title(column),
             option_with_unit(role, sheet_.title(column)));
    }
  }

  bool is_size_candidate(std::size_t column) const {
    const std::string& title = sheet_.title(column);
    const Purpose purpose = purpose_of(title);
    const bool is_parameter = rank_as(kSizeRole, title).has_value();
    return (is_parameter || purpose == Purpose::unknown) && !is_quantity(title) &&
           (sheet_.rows.empty() || sheet_.mostly(column, could_be_size));
  }

  // A column that never changes, such as a batch of 8 or an n of 10 samples, yields to one that
  // does.
  std::optional<std::size_t> size_by_title() const {
    const Indices varying = select([&](std::size_t column) {
      const std::string& title = sheet_.title(column);
      return (rank_as(kSizeRole, title) || hints_at(kSizeRole, title)) && sheet_.varies(column);
    });
    Indices best = best_ranked(kSizeRole, varying);
    if (best.empty()) {
      best = best_ranked(kSizeRole, open());
      const auto rival = [&](std::size_t column) { return is_size_candidate(column); };
      if (!best.empty() && rank_as(kSizeRole, sheet_.title(best.front())) > 1 &&
          std::ranges::any_of(varying, rival)) {
        return {};
      }
    }
    prefer(best, [&](std::size_t column) { return is_size_candidate(column); });
    if (best.size() > 1) ask(sheet_, kSizeRole, best);
    return best.empty() ? std::nullopt : std::optional(best.front());
  }

  std::size_t size_by_elimination() const {
    if (!sheet_.names_title.empty()) return sheet_.require(sheet_.names_title);
    Indices candidates = select([&](std::size_t column) {
      const std::string& title = sheet_.title(column);
      const bool names = hints_at(kSizeRole, title) ||
                         has_word(title, {"name", "benchmark", "command", "instance", "file",
                                          "task", "test", "case", "input", "problem"});
      return sheet_.may_be_setting(column) &&
             (is_size_candidate(column) || (names && sheet_.mostly(column, is_name_with_number)));
    });
    prefer(candidates, [&](std::size_t column) { return sheet_.varies(column); });
    if (candidates.empty()) {
      refuse("no column is clearly the size; give {} with one of {}",
             column_option(kSizeRole, "TITLE"), quoted_list(sheet_.header.cells));
    }
    const auto hinted = [&](std::size_t column) {
      return hints_at(kSizeRole, sheet_.title(column));
    };
    // A size that stands after other numbers may be that of the output.
    const bool leads = hinted(candidates.front()) &&
                       std::none_of(candidates.begin() + 1, candidates.end(), hinted);
    if (candidates.size() > 1 && !leads) ask(sheet_, kSizeRole, candidates);
    return candidates.front();
  }

  void settle_size(std::size_t column) {
    columns_.size = column;
    taken_.insert(column);
    if (place_in_name_ || sheet_.title(column) == sheet_.names_title ||
        sheet_.mostly(column, is_name_with_number)) {
      columns_.names = column;
      columns_.size = split_names(sheet_, column, place_in_name_);
      taken_.insert(columns_.size);
      taken_.erase(column);
    }
  }

  bool holds_units(std::size_t column) const {
    if (!has_word(sheet_.title(column), {"unit", "units"})) {
      return sheet_.mostly(column, is_long_unit);
    }
    // Units may also be counted, as in a network's hidden_units.
    return sheet_.any(column, [](auto cell) { return !is_blank(cell) && !is_quantity(cell); });
  }

  // The nearest on the right that is of the right kind, or else on the left. One of unknown units
  // may be meant too, and is refused when it is read.
  std::optional<std::size_t> unit_column_of(const Measure& measure) const {
    if (measure.unit || (!is_timed(measure.resource) && !is_bytes(measure.resource))) return {};
    const auto own_kind = is_bytes(measure.resource) ? is_memory_unit : is_time_unit;
    const auto other_kind = is_bytes(measure.resource) ? is_time_unit : is_memory_unit;
    Indices fitting = unit_columns_;
    std::erase_if(fitting, [&](std::size_t column) {
      const bool foreign =
          sheet_.wholly(column, other_kind) || has_word(sheet_.title(column), {"size", "n"});
      return foreign && !sheet_.wholly(column, own_kind);
    });
    if (fitting.empty()) return {};
    const auto right = std::ranges::upper_bound(fitting, measure.column);
    return right != fitting.end() ? *right : fitting.back();
  }

  void find_by_usual_name(const std::string& resource) {
    if (is_found(resource)) return;
    // A metric may share its column with a resource, as "seconds" does.
    const bool is_metric = !std::ranges::contains(kResources, resource);
    Indices columns = open();
    for (const Measure& measure : columns_.measures) {
      if (is_metric && !std::ranges::contains(columns, measure.column)) {
        columns.push_back(measure.column);
      }
    }
    Indices best = best_ranked(resource, columns);
    // Beside solve_ms, a t may count threads. A mean in MB is no time either.
    if (resource == resource::kTime && best.size() == 1 && is_vague(sheet_.title(best.front()))) {
      const Measure vague{resource, best.front()};
      if (!unit_columns_.empty() && !unit_column_of(vague)) return;
      best = select([&](std::size_t column) {
        return column == vague.column ||
               (!is_vague(sheet_.title(column)) && could_hold(resource, column));
      });
    }
    if (best.size() > 1 && is_needed(resource)) ask(sheet_, resource, best);
    if (best.size() == 1) add(columns_.measures, resource, best[0], sheet_.title(best[0]));
    taken_.insert_range(best);
  }

  bool could_hold(const std::string& resource, std::size_t column) const {
    const std::string& title = sheet_.title(column);
    const bool unfilled =
        !sheet_.any(column, [](auto cell) { return !is_blank(cell) && !outcome_in(cell); });
    if (!unfilled && !sheet_.mostly(column, is_quantity)) return false;
    const bool scores = has_word(title, {"score", "value", "result", "mean", "median"});
    // An export's other times are its own settings, such as that of the warm-up.
    if (sheet_.setting_titles && !scores && is_timed(resource)) return false;
    if (hints_at(resource, title)) return true;
    if (rules_out(resource, title) || !is_needed(resource)) return false;
    if (!std::ranges::contains(kResources, resource)) return false;
    if (scores && unit_column_of({resource, column, unit_in(resource, title)})) return true;
    return is_bytes(resource)
               ? unit_in(resource, title) > 1 || sheet_.mostly(column, has_memory_unit)
               : sheet_.mostly(column, has_time_unit);
  }

  void find_by_hint(const std::string& resource) {
    if (is_found(resource)) return;
    Indices found = select([&](std::size_t column) { return could_hold(resource, column); });
    // Beside gpu_ms, cpu_ms is the wall time of another program.
    if (resource == resource::kTime && !is_needed(resource::kCpu) &&
        std::ranges::any_of(found, titled({"gpu", "cuda"}))) {
      std::erase_if(columns_.measures, [&](const Measure& measure) {
        return measure.resource == resource::kCpu && !query_.titles.contains(resource::kCpu) &&
               taken_.erase(measure.column) > 0;
      });
      found = select([&](std::size_t column) {
        return could_hold(resource, column) || could_hold(resource::kCpu, column) ||
               rank_as(resource::kCpu, sheet_.title(column));
      });
    }
    if (found.size() > 1 || is_needed(resource)) taken_.insert_range(found);
    // Of several statistics of one measurement, the median stands for it, or else the mean.
    if (std::ranges::all_of(found, titled({"median", "p50", "mean", "avg", "average", "min", "max",
                                           "p90", "p95", "p99"}))) {
      prefer(found, titled({"median", "p50"}));
      prefer(found, titled({"mean", "avg", "average"}));
    }
    const bool wide = found.size() > 1;
    if (wide && !is_needed(resource)) return;
    // With a second resource, nothing says which of its columns goes with which of these.
    if (wide && (query_.budget.size() > 1 || found.size() * sheet_.rows.size() > kMostTableRows)) {
      ask(sheet_, resource, found);
    }
    for (const std::size_t column : found) {
      add(wide ? columns_.alternatives : columns_.measures, resource, column, sheet_.title(column));
    }
  }

  Sheet& sheet_;
  const TableQuery& query_;
  Columns columns_;
  std::set<std::size_t> taken_;
  Indices unit_columns_;
  std::optional<std::size_t> size_;
  std::optional<std::size_t> place_in_name_;
};

}  // namespace

Columns assign_columns(Sheet& sheet, const TableQuery& query) {
  return Assigner(sheet, query).assign();
}

Columns without_rivals(Columns columns, const Sheet& sheet) {
  const auto lead = std::ranges::find_if(columns.measures, &Measure::needed);
  if (lead == columns.measures.end()) return columns;
  const std::string& own = sheet.title(lead->column);
  const auto add_names = [](Strings& names, const std::string& one, const std::string& other) {
    for (const std::string& word : words_of(one)) {
      if (!has_word(other + " time", {word}) && !is_unit(word)) names.push_back(word);
    }
  };
  // The words that name a program: those of a rival's title that this one lacks, and the reverse.
  Strings theirs;
  Strings ours;
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    const std::string& title = sheet.title(column);
    const auto heads = [&](const Witness& witness) {
      return witness.column != column && has_word(sheet.title(witness.column), {lower(title)});
    };
    const bool alike = hints_at(lead->resource, title) || rank_as(lead->resource, title) ||
                       std::ranges::any_of(columns.witnesses, heads);
    if (!alike || column == columns.size || !sheet.mostly(column, is_quantity)) continue;
    add_names(theirs, title, own);
    add_names(ours, own, title);
  }
  const auto foreign = [&](const auto& about) {
    return has_word(sheet.title(about.column), theirs) &&
           !has_word(sheet.title(about.column), ours);
  };
  // Beside a total, or a bare time with no status of its own, the others are its phases.
  if (std::ranges::contains(ours, "total") ||
      (ours.empty() && std::ranges::all_of(columns.witnesses, foreign))) {
    return columns;
  }
  std::erase_if(columns.measures,
                [&](const Measure& measure) { return !measure.needed && foreign(measure); });
  std::erase_if(columns.witnesses,
                [&](const Witness& witness) { return !witness.given && foreign(witness); });
  Indices statuses;
  for (const Witness& witness : columns.witnesses) {
    if (witness.kind == Witness::Kind::status) statuses.push_back(witness.column);
  }
  if (!ours.empty() && statuses.size() > 1) ask(sheet, kOutcomeRole, statuses);
  return columns;
}

}  // namespace howbig
