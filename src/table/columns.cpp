#include "table/columns.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/names.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

using Indices = std::vector<std::size_t>;

bool starts_with_digit(std::string_view cell) { return has_digit(cell.substr(0, 1)); }
bool is_name_with_number(std::string_view cell) {
  return has_digit(cell) && !is_quantity(cell) && !starts_with_digit(cell);
}
bool is_outcome(std::string_view cell) { return outcome_in(cell).has_value(); }
bool is_truth(std::string_view cell) { return truth_in(cell).has_value(); }
bool is_word(std::string_view cell) { return !has_digit(cell); }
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
  return tail.find_first_not_of('0') == tail.npos || contains(lower(tail), "e") ||
         (tail.size() == 3 && cell.front() != '0');
}

class Assigner {
 public:
  Assigner(Sheet& sheet, const TableQuery& query) : sheet_(sheet), query_(query) {}

  Columns assign() {
    Strings resources{"time", "cpu", "memory", "gpu_memory"};
    for (const auto& [resource, limit] : query_.budget) {
      if (std::count(resources.begin(), resources.end(), resource) == 0) {
        resources.push_back(resource);
      }
    }
    for (const auto& [role, title] : query_.titles) {
      within(column_option(role, title),
             [&, &role = role, &title = title] { take_given(role, title); });
    }
    std::optional<std::size_t> size = size_ ? size_ : size_by_title();
    if (size) taken_.insert(*size);
    find_outcomes();
    unit_columns_ = select([&](std::size_t column) { return holds_units(column); });
    taken_.insert(unit_columns_.begin(), unit_columns_.end());
    for (const std::string& resource : resources) find_by_usual_name(resource);
    for (const std::string& resource : resources) find_by_hint(resource);
    settle_size(size ? *size : size_by_elimination());
    columns_.others = select([](std::size_t) { return true; });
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

  Indices best_ranked(const std::string& role, const Indices& columns) const {
    std::map<std::size_t, Indices> ranks;
    for (const std::size_t column : columns) {
      if (const auto rank = rank_as(role, sheet_.title(column))) ranks[*rank].push_back(column);
    }
    return ranks.empty() ? Indices() : ranks.begin()->second;
  }

  [[noreturn]] void ask(const std::string& role, const Indices& candidates) const {
    Strings titles;
    for (const std::size_t column : candidates) titles.push_back(sheet_.title(column));
    refuse("{} could each be the {} column; say which, as in {}", quoted_list(titles),
           replace_all(role, "_", " "), column_option(role, titles.front()));
  }

  bool is_needed(const std::string& resource) const {
    return query_.budget.empty() ? resource == "time" : query_.budget.contains(resource);
  }

  bool is_found(const std::string& resource) const {
    return std::any_of(columns_.measures.begin(), columns_.measures.end(),
                       [&](const Measure& measure) { return measure.resource == resource; });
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
    // A unit may follow a title that has none.
    const std::size_t bracket = title.rfind('(');
    const bool adds_unit =
        !sheet_.find(title) && bracket != title.npos && is_unit(title.substr(bracket));
    const std::size_t column =
        sheet_.require(adds_unit ? trim(std::string_view(title).substr(0, bracket)) : title);
    taken_.insert(column);
    if (role == kOutcomeRole) {
      outcome_given_ = true;
      if (!take_special_outcome(column)) columns_.outcome = column;
      return;
    }
    const std::string& spelled = adds_unit ? title : sheet_.title(column);
    if (is_timed(role) && is_rate(spelled)) refuse("'{}' is a rate, not a time", spelled);
    if (is_timed(role) && ends_in_unclear_min(spelled) && !unit_in(role, spelled)) {
      refuse("'min' could be minutes or a minimum; add the unit, as in {}",
             column_option(role, spelled + " (s)"));
    }
    columns_.measures.push_back({role, column, unit_in(role, spelled)});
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
      best = best_ranked(kSizeRole, select([](std::size_t) { return true; }));
      const auto rival = [&](std::size_t column) { return is_size_candidate(column); };
      if (!best.empty() && rank_as(kSizeRole, sheet_.title(best.front())) > 1 &&
          std::any_of(varying.begin(), varying.end(), rival)) {
        return {};
      }
    }
    if (best.size() > 1) {
      const auto unfit = [&](std::size_t column) { return !is_size_candidate(column); };
      if (!std::all_of(best.begin(), best.end(), unfit)) std::erase_if(best, unfit);
    }
    if (best.size() > 1) ask(kSizeRole, best);
    return best.empty() ? std::nullopt : std::optional(best.front());
  }

  std::size_t size_by_elimination() const {
    if (!sheet_.names_title.empty()) return sheet_.require(sheet_.names_title);
    const auto is_setting = [&](std::size_t column) {
      const auto& settings = sheet_.setting_titles;
      return !settings || std::count(settings->begin(), settings->end(), sheet_.title(column)) > 0;
    };
    Indices candidates = select([&](std::size_t column) {
      const std::string& title = sheet_.title(column);
      const bool names = hints_at(kSizeRole, title) ||
                         has_word(title, {"name", "benchmark", "command", "instance", "file",
                                          "task", "test", "case", "input", "problem"});
      return is_setting(column) &&
             (is_size_candidate(column) || (names && sheet_.mostly(column, is_name_with_number)));
    });
    const auto constant = [&](std::size_t column) { return !sheet_.varies(column); };
    if (!std::all_of(candidates.begin(), candidates.end(), constant)) {
      std::erase_if(candidates, constant);
    }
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
    if (candidates.size() > 1 && !leads) ask(kSizeRole, candidates);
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

  bool take_special_outcome(std::size_t column) {
    const std::string& title = sheet_.title(column);
    if (is_exit_status(title)) {
      columns_.exit_status = column;
      return true;
    }
    const auto meaning = outcome_in(title);
    // An "error" of 0 or 1 may be a measurement, "sat" is an answer either way, and a "pass" may
    // count.
    const bool unclear = has_word(title, {"sat", "unsat", "pass"}) ||
                         (meaning == Outcome::failed && has_word(title, {"error", "err"}) &&
                          !sheet_.wholly(column, is_word));
    if (!meaning || unclear || !sheet_.wholly(column, is_truth)) return false;
    columns_.flags.push_back({column, *meaning});
    return true;
  }

  void find_outcomes() {
    if (outcome_given_) return;
    const auto has_outcome = [&](std::size_t column) {
      return std::any_of(sheet_.rows.begin(), sheet_.rows.end(),
                         [&](const Row& row) { return is_outcome(row.at(column)); });
    };
    // A column that merely has a usual name, such as a "result" of 42, is not the outcome.
    Indices found =
        best_ranked(kOutcomeRole, select([&](std::size_t column) {
                      return squeezed(sheet_.title(column)) != "result" || has_outcome(column);
                    }));
    if (found.empty()) {
      found = select([&](std::size_t column) {
        const std::string& title = sheet_.title(column);
        const auto overran = [&](const Row& row) {
          return outcome_in(row.at(column)) > Outcome::ok;
        };
        return purpose_of(title) != Purpose::program && !is_exit_status(title) &&
               !could_measure(title) && sheet_.wholly(column, is_outcome) &&
               std::any_of(sheet_.rows.begin(), sheet_.rows.end(), overran);
      });
    }
    if (found.size() > 1) ask(kOutcomeRole, found);
    if (!found.empty()) taken_.insert(*(columns_.outcome = found.front()));
    for (const std::size_t column : select([](std::size_t) { return true; })) {
      if (take_special_outcome(column)) taken_.insert(column);
    }
  }

  static bool could_measure(const std::string& title) {
    const Strings roles{"time", "cpu", "memory", "gpu_memory"};
    return std::any_of(roles.begin(), roles.end(), [&](const std::string& role) {
      return rank_as(role, title) || hints_at(role, title);
    });
  }

  bool holds_units(std::size_t column) const {
    if (!has_word(sheet_.title(column), {"unit", "units"})) {
      return sheet_.mostly(column, is_long_unit);
    }
    // Units may also be counted, as in a network's hidden_units.
    return std::any_of(sheet_.rows.begin(), sheet_.rows.end(), [&](const Row& row) {
      return !is_blank(row.at(column)) && !is_quantity(row.at(column));
    });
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
    const auto right = std::upper_bound(fitting.begin(), fitting.end(), measure.column);
    return right != fitting.end() ? *right : fitting.back();
  }

  Measure measure_at(const std::string& resource, std::size_t column) const {
    Measure measure{resource, column, unit_in(resource, sheet_.title(column))};
    measure.unit_column = unit_column_of(measure);
    return measure;
  }

  void find_by_usual_name(const std::string& resource) {
    for (Measure& given : columns_.measures) {
      if (given.resource == resource) given.unit_column = unit_column_of(given);
    }
    if (is_found(resource)) return;
    // A metric may share its column with a resource, as "seconds" does.
    const bool is_metric = resource != "time" && resource != "cpu" && !is_bytes(resource);
    Indices open = select([](std::size_t) { return true; });
    for (const Measure& measure : columns_.measures) {
      if (is_metric && std::count(open.begin(), open.end(), measure.column) == 0) {
        open.push_back(measure.column);
      }
    }
    Indices best = best_ranked(resource, open);
    // Beside solve_ms, a t may count threads.
    if (best.size() == 1 && squeezed(sheet_.title(best.front())).size() == 1 &&
        is_needed(resource)) {
      best = select([&](std::size_t column) {
        return column == best.front() || could_hold(resource, column);
      });
    }
    if (best.size() > 1 && is_needed(resource)) ask(resource, best);
    if (best.size() == 1) columns_.measures.push_back(measure_at(resource, best.front()));
    taken_.insert(best.begin(), best.end());
  }

  bool could_hold(const std::string& resource, std::size_t column) const {
    const std::string& title = sheet_.title(column);
    const bool unfilled = std::all_of(sheet_.rows.begin(), sheet_.rows.end(), [&](const Row& row) {
      return is_blank(row.at(column)) || is_outcome(row.at(column));
    });
    if (!unfilled && !sheet_.mostly(column, is_quantity)) return false;
    const bool scores = has_word(title, {"score", "value", "result"});
    // An export's other times are its own settings, such as that of the warm-up.
    if (sheet_.setting_titles && !scores && is_timed(resource)) return false;
    if (hints_at(resource, title)) return true;
    if (rules_out(resource, title) || !is_needed(resource)) return false;
    if (!is_bytes(resource) && resource != "time" && resource != "cpu") return false;
    if (scores && measure_at(resource, column).unit_column) return true;
    return is_bytes(resource)
               ? unit_in(resource, title) > 1 || sheet_.mostly(column, has_memory_unit)
               : sheet_.mostly(column, has_time_unit);
  }

  // Of several statistics of one measurement, the median stands for it, or else the mean.
  void prefer_centre(Indices& candidates) const {
    const auto titled = [&](const Strings& words) {
      Indices found = candidates;
      std::erase_if(found,
                    [&](std::size_t column) { return !has_word(sheet_.title(column), words); });
      return found;
    };
    const Strings statistics{"median", "p50", "mean", "avg", "average",
                             "min",    "max", "p90",  "p95", "p99"};
    if (titled(statistics) != candidates) return;
    for (const Indices& centre : {titled({"mean", "avg", "average"}), titled({"median", "p50"})}) {
      if (!centre.empty()) candidates = centre;
    }
  }

  void find_by_hint(const std::string& resource) {
    if (is_found(resource)) return;
    Indices found = select([&](std::size_t column) { return could_hold(resource, column); });
    // Beside gpu_ms, cpu_ms is the wall time of another program.
    const auto on_gpu = [&](std::size_t column) {
      return has_word(sheet_.title(column), {"gpu", "cuda"});
    };
    if (resource == "time" && !is_needed("cpu") &&
        std::any_of(found.begin(), found.end(), on_gpu)) {
      std::erase_if(columns_.measures, [&](const Measure& measure) {
        return measure.resource == "cpu" && !query_.titles.contains("cpu") &&
               taken_.erase(measure.column) > 0;
      });
      found = select([&](std::size_t column) {
        return could_hold(resource, column) || could_hold("cpu", column) ||
               rank_as("cpu", sheet_.title(column));
      });
    }
    if (found.size() > 1 || is_needed(resource)) taken_.insert(found.begin(), found.end());
    prefer_centre(found);
    if (found.size() == 1) {
      columns_.measures.push_back(measure_at(resource, found.front()));
      taken_.insert(found.front());
    } else if (found.size() > 1 && is_needed(resource)) {
      // With a second resource, nothing says which of its columns goes with which of these.
      if (query_.budget.size() > 1 || found.size() * sheet_.rows.size() > kMostTableRows) {
        ask(resource, found);
      }
      for (const std::size_t column : found) {
        columns_.alternatives.push_back(measure_at(resource, column));
      }
    }
  }

  Sheet& sheet_;
  const TableQuery& query_;
  Columns columns_;
  std::set<std::size_t> taken_;
  Indices unit_columns_;
  std::optional<std::size_t> size_;
  std::optional<std::size_t> place_in_name_;
  bool outcome_given_ = false;
};

}  // namespace

Columns assign_columns(Sheet& sheet, const TableQuery& query) {
  return Assigner(sheet, query).assign();
}

std::string column_option(const std::string& role, std::string_view title) {
  const std::string name = role == "gpu_memory" ? "gpu-memory" : role;
  return "--column " + shell_quote(fmt::format("{}={}", name, title));
}

}  // namespace howbig
