#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "report/entries.hpp"
#include "report/tables.hpp"

namespace howbig {
namespace {

enum class LimitClaim { proven, at_least, estimated };

LimitClaim claim_of(const Result& result) {
  if (result.is<verdict::Found>()) return LimitClaim::proven;
  return result.interval() && !result.is<verdict::Max>() ? LimitClaim::estimated
                                                         : LimitClaim::at_least;
}

// A limit with only the digits that its proof or its interval supports.
struct Shown {
  std::optional<Size> size{};
  LimitClaim claim;
  Size step = 1;
  Size low = 0;  // Where the true limit may be.
  Size high = kLargestSize;

  explicit Shown(const Series& series)
      : size(series.limit->bound()), claim(claim_of(*series.limit)) {
    const Result& result = *series.limit;
    if (const auto* estimated = result.as<verdict::Estimated>()) {
      std::tie(low, high) = std::pair(estimated->interval.low, estimated->interval.high);
      step = step_of(std::min((high - low) / 6, *size / 10));
      *size += std::min(step / 2, kLargestSize - *size);
    } else if (size) {
      low = *size;
      if (result.is<verdict::Found>()) high = *result.over - 1;
      if (result.is<verdict::Found>() && !series.is_sharp) {
        step = step_of(std::min(high + 1 - low, low / 10));
      }
    }
    if (size) *size -= *size % step;
  }
};

std::string interval_text(const Shown& shown) {
  const Size below = std::min(shown.step, step_of(shown.low / 10));
  const Size above = std::max(shown.step, step_of(shown.high / 1000));
  const Size high = shown.high + std::min(above - 1, kLargestSize - shown.high);
  return fmt::format("({}–{})", size_text(shown.low - shown.low % below, below),
                     size_text(high - high % above, above));
}

std::string cause_of(const Result& result) {
  const std::string& cause = result.limited_by;
  if (!result.is<verdict::Found, verdict::None, verdict::Estimated>() || cause.empty()) return {};
  if (cause == resource::kProgramLimit) return "a limit of the program's own";
  if (cause == resource::kMachineMemory) return "the machine's memory";
  return Quantity::name_in_words(cause);
}

// Why a search has no proof.
std::optional<std::string> want_of_proof(const Series& series) {
  const Result& result = *series.limit;
  if (series.gap == Gap::disputed) return "The limit is disputed by other runs of the same sizes.";
  if (result.is<verdict::Max>()) return "This is the largest allowed size.";
  if (const auto* failed = result.as<verdict::Failed>()) {
    return fmt::format("{} failed from size {} on, before it met the budget.", series.name(),
                       failed->at);
  }
  if (const auto* estimated = result.as<verdict::Estimated>()) {
    if (result.chance) {
      return estimated->reason.empty() ? std::nullopt
                                       : std::optional("The estimate was cut short.");
    }
    return "A forecast, which has not been run.";
  }
  if (result.is_final() || series.gap) return {};
  const auto is_running = [](const Part* part) {
    return part->cell.kind != Kind::instances && part->state == JobState::running;
  };
  return std::ranges::any_of(series.parts, is_running)
             ? "The search is still running."
             : "The search is unfinished, and has stopped.";
}

Entry limit_entry(const Series& series) {
  const Result& result = *series.limit;
  const Shown shown(series);
  Entry entry{result.is_final() ? result.status() : verdict::Unfinished::kName};
  if (shown.size) {
    entry = number_entry(size_text(*shown.size, shown.step), static_cast<double>(*result.bound()));
    if (shown.claim == LimitClaim::estimated) {
      entry.sign = "≈";
      entry.aside = interval_text(shown);
    } else if (shown.claim == LimitClaim::at_least) {
      entry.sign = "≥";
    }
  } else if (series.gap) {
    entry.text = name_of(*series.gap);
  }
  if (const auto why = want_of_proof(series)) entry.notes.push_back(*why);
  entry.notes.append_range(series.footnotes);
  link_to(entry, series);
  return entry;
}

// The law of the resource that limits it. Where that is none of the budget's, the entry names one.
Entry growth_entry(const Series& series) {
  const std::string& cause = series.limit->limited_by;
  Strings candidates;
  if (series.budget.contains(cause)) {
    candidates = {cause};
  } else if (is_bytes(cause)) {
    candidates = {cause == resource::kMachineMemory ? resource::kMemory : cause};
  } else {
    for (const auto& [resource, limit] : series.budget) {
      candidates.insert(resource == resource::kTime ? candidates.begin() : candidates.end(),
                        resource);
    }
  }
  for (const std::string& resource : candidates) {
    if (!series.growth.contains(resource)) continue;
    const Growth& growth = series.growth.at(resource);
    const bool is_evident = resource == cause && !cause_of(*series.limit).empty();
    const double order = growth.law == Growth::Law::exponential ? 1e6 : 0;
    return {.text = growth.formula(),
            .kind = Entry::Kind::formula,
            .rank = order + growth.rate,
            .sign = is_evident ? "" : Quantity::name_in_words(resource) + ":",
            .spread = growth.margin().empty() ? "" : "± " + growth.margin()};
  }
  return {};
}

// The furthest, and whichever cannot be told from it. What is only "at least" so far may yet be.
void mark_furthest(GridRow& row, const Rivals& rivals) {
  std::vector<std::pair<Entry*, Shown>> ranked;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (Entry& entry = row.groups[i].front(); entry.rank) {
      ranked.emplace_back(&entry, Shown(*rivals[i]));
    }
  }
  if (ranked.empty()) return;
  const Shown best = std::ranges::max(ranked, {}, [](const auto& one) {
                       return std::pair(one.first->rank, one.second.low);
                     }).second;
  for (const auto& [entry, shown] : ranked) {
    entry->is_best = (shown.claim == LimitClaim::at_least ? shown.low : shown.high) >= best.low;
  }
}

class LimitsTable {
 public:
  LimitsTable(const Figures& figures, const ColumnChoice& columns)
      : figures_(figures),
        rows_(rivals_of(figures, [](const Series& series) { return series.limit.has_value(); })),
        grid_(grid_of_tools(figures, "Limits")) {
    for (const Series& series : figures.series) {
      if (!series.limit) continue;
      ++causes_[cause_of(*series.limit)];
      if (series.limit->chance) chances_.insert(*series.limit->chance);
      if (series.at_limit() != nullptr) proofs_.push_back(series.at_limit());
      if (columns.are_chosen()) continue;
      for (const Formula& formula : series.formulas) add_once(names_, formula.name);
      if (!growth_entry(series).text.empty()) add_once(names_, kGrowth);
    }
    causes_.erase("");
    if (columns.are_chosen()) names_ = columns.names();
    for (const std::string& name : columns.measured()) {
      quantities_.push_back(quantity_for(name, proofs_));
    }
    std::erase_if(names_, [&](const std::string& name) {
      return std::ranges::all_of(figures.series, [&](const Series& series) {
        return !series.limit || entry_of(series, name).text.empty();
      });
    });
  }

  Grid make() && {
    grid_.measures = {"largest"};
    for (const std::string& name : names_) {
      grid_.measures.push_back(quantity(name) != nullptr ? quantity(name)->heading() : name);
    }
    for (const Rivals& rivals : rows_) {
      GridRow& row = grid_.rows.emplace_back(GridRow{{{first_of(rivals).model}}});
      for (const Series* series : rivals) {
        row.groups.push_back(series != nullptr ? entries_of(*series) : absent());
      }
      if (can_be_ranked(figures_, rivals)) mark_furthest(row, rivals);
    }
    explain();
    finish(grid_);
    return std::move(grid_);
  }

 private:
  const Quantity* quantity(const std::string& name) const {
    const auto found = std::ranges::find(quantities_, name, &Quantity::name);
    return found != quantities_.end() ? &*found : nullptr;
  }

  std::string usual_cause() const {
    return causes_.empty() ? "" : std::ranges::max_element(causes_, {}, [](const auto& cause) {
                                    return cause.second;
                                  })->first;
  }

  Entry entry_of(const Series& series, const std::string& name) const {
    if (name == kGrowth) return growth_entry(series);
    if (quantity(name) != nullptr) {
      return series.at_limit() != nullptr ? reading_entry(*series.at_limit(), *quantity(name))
                                          : Entry();
    }
    const auto size = Shown(series).size;
    return size ? computed_entry(computed_at(series.formulas, *size), name) : Entry();
  }

  Entries entries_of(const Series& series) const {
    Entries entries{limit_entry(series)};
    Strings& notes = entries.front().notes;
    if (const std::string cause = cause_of(*series.limit);
        !cause.empty() && cause != usual_cause()) {
      notes.insert(notes.begin(), "Limited by " + cause + ".");
    }
    if (series.limit->chance && chances_.size() > 1) {
      notes.push_back(fmt::format("At a chance of {:g}%.", 100 * *series.limit->chance));
    }
    if (figures_.agreement.disputed.contains(series.model)) notes.emplace_back(kDisagreement);
    if (!entries.front().rank) return entries;
    for (const std::string& name : names_) entries.push_back(entry_of(series, name));
    return entries;
  }

  bool has_best() const {
    return std::ranges::any_of(grid_.rows, [](const GridRow& row) {
      return std::ranges::any_of(row.groups,
                                 [](const Entries& group) { return group.front().is_best; });
    });
  }

  void explain() {
    using enum LimitClaim;
    const auto has = [&](LimitClaim claim) {
      return std::ranges::any_of(figures_.series, [&](const Series& series) {
        return series.limit && series.limit->bound() && claim_of(*series.limit) == claim;
      });
    };
    const bool is_rounded = std::ranges::any_of(figures_.series, [](const Series& series) {
      return series.limit && series.limit->is<verdict::Found>() && Shown(series).step > 1;
    });
    Strings& legend = grid_.legend;
    if (has(proven) || !has(estimated)) {
      legend.push_back(
          fmt::format("The largest size that ran within the budget{}.",
                      is_rounded ? ", rounded down to the digits that its proof supports" : ""));
    }
    if (has(at_least)) legend.emplace_back("≥: at least, and perhaps far more.");
    if (has(estimated)) {
      const std::string share =
          chances_.size() == 1 ? fmt::format("{:g}%", 100 * *chances_.begin()) : "the chosen share";
      legend.push_back(chances_.empty()
                           ? "≈: estimated, with a 90% interval."
                           : fmt::format("≈: the estimated size at which {} of instances fit the "
                                         "budget, with its 90% interval.",
                                         share));
    }
    if (!causes_.empty()) {
      legend.push_back(fmt::format("Limited by {}{}.", usual_cause(),
                                   causes_.size() > 1 ? ", unless marked" : ""));
    }
    if (std::ranges::contains(names_, kGrowth)) {
      legend.emplace_back("Growth is that of the limiting resource.");
    }
    if (has_best()) {
      legend.emplace_back(
          has(at_least) ? "Bold: the furthest known on its model."
                        : "Bold: the furthest on its model, and any that cannot be told from it.");
    }
    explain_spreads(grid_, proofs_, quantities_);
  }

  const Figures& figures_;
  std::vector<Rivals> rows_;
  Grid grid_;
  std::map<std::string, int> causes_;
  std::set<double> chances_;
  std::vector<const Instance*> proofs_;
  Strings names_;  // Of the columns after the size.
  std::vector<Quantity> quantities_;
};

}  // namespace

Grid limits_table(const Figures& figures, const ColumnChoice& columns) {
  return LimitsTable(figures, columns).make();
}

}  // namespace howbig
