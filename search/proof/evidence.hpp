// What the trials establish, before any curve is fitted. Every verdict rests on this alone.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "howbig/search.hpp"
#include "proof/bracket.hpp"
#include "tuning.hpp"

namespace howbig::planner {

/// All the runs of one size.
struct Standing {
  Fit fit = Fit::failed;
  bool settled = false;    ///< No further run can change the majority.
  bool collapsed = false;  ///< It passed, but too cheaply to have done the work: counted as failed.
  bool crowded = false;    ///< So are all of its runs.
  int overruns = 0;
  int overruns_since_pass = 0;
  int failures = 0;
  std::vector<const Trial*> passes;
  const Trial* pass = nullptr;     ///< The cheapest.
  const Trial* overrun = nullptr;  ///< The latest.

  int runs() const { return static_cast<int>(passes.size()) + overruns + failures; }
};

struct Evidence {
  std::map<Size, Standing> by_size;
  std::optional<Size> largest;   ///< The largest size that fits.
  std::optional<Size> over;      ///< The smallest size above it that is over budget.
  std::vector<Size> failures;    ///< The sizes between those two that failed, ascending.
  int detours = 0;               ///< Failed sizes below `largest`.
  std::set<Size> crowded;        ///< The sizes that have had such a run, even if it is void.
  bool crowding_misled = false;  ///< Another run has contradicted one.
  /// The trials in the order run, without those that only repeat a size's outcome, or that pass
  /// below an earlier pass.
  std::vector<const Trial*> history;

  const Standing& at(Size n) const { return by_size.at(n); }
  bool tried(Size n) const { return by_size.contains(n); }
  /// Whether a run of that size could narrow the bracket.
  bool is_open(Size n) const { return n > largest && (!over || n < over) && !tried(n); }
  /// Needs a size that fits.
  Bracket bracket() const { return {*largest, over}; }
  /// What each size that fits used of a resource, where that was measured.
  std::map<Size, double> passes(std::string_view resource) const;
};

/// The result points into `trials`. Trials at sizes that the problem does not allow are left out.
Evidence weigh(const Problem& problem, const std::vector<Trial>& trials,
               const Tuning& tuning = kTuning);

inline int majority_of(int runs) { return runs / 2 + 1; }

/// Of the limit that the trial came nearest to.
double share_of_budget(const Problem& problem, const Trial& trial);

std::optional<double> amount(const Amounts& amounts, std::string_view resource);

}  // namespace howbig::planner
