#include "plan/team.hpp"

#include <algorithm>
#include <set>

#include "plan/jumps.hpp"
#include "plan/spread.hpp"
#include "plan/strategy.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

class Foreman {
 public:
  Foreman(const Knowledge& known, const Team& team, Move lead)
      : known_(known),
        problem_(known.problem),
        evidence_(known.evidence),
        team_(team),
        lead_(lead) {}

  Duty assign() {
    if (needs_quiet()) return {{lead_}, true};
    if (!evidence_.largest) return {{lead_}};
    if (evidence_.bracket().is_closed(problem_)) {
      seek_majorities();
    } else if (team_.workers == 1 || !evidence_.failures.empty()) {
      // Failures are gone round one by one, since only so many are borne.
      if (!is_routine(lead_)) add(lead_);
      keep_running();
    } else {
      narrow_together();
    }
    if (moves_.empty()) moves_.push_back(lead_);
    return {moves_};
  }

 private:
  int idle() const { return team_.workers - static_cast<int>(moves_.size()); }

  bool has(Size n) const { return std::ranges::contains(moves_, n, &Move::n); }

  bool is_open(Size n) const { return evidence_.is_open(n) && problem_.sizes.contains(n); }

  void add(Move move) {
    if (idle() > 0 && !has(move.n)) moves_.push_back(move);
  }

  void keep_running() {
    for (const Running& run : team_.running) {
      if (is_open(run.n)) add({run.n, Reason::trend});
    }
  }

  // Beside others, this run could prove nothing.
  bool needs_quiet() const {
    if (evidence_.crowding_misled || evidence_.crowded.contains(lead_.n)) return true;
    if (!team_.shares_machine) return false;
    if (!evidence_.largest && !evidence_.by_size.empty()) return true;
    if (evidence_.tried(lead_.n)) return evidence_.at(lead_.n).fit != Fit::fits;
    if (!evidence_.largest || lead_.n > reach(problem_, *evidence_.largest)) return false;
    return std::ranges::any_of(problem_.budget, [&](const auto& limit) {
      const Trend& trend = known_.trend(limit.first);
      return is_duration(limit.first) && !trend.empty() &&
             trend.predict(position(lead_.n)) >=
                 known_.tuning.accidents.at_the_limit * limit.second;
    });
  }

  void seek_majorities() {
    if (lead_.reason != Reason::majority) return;
    const auto seek = [&](Size n, int votes) {
      for (; votes < majority_of(problem_.runs) && idle() > 0; ++votes) {
        moves_.push_back({n, Reason::majority});
      }
    };
    seek(*evidence_.largest, static_cast<int>(evidence_.at(*evidence_.largest).passes.size()));
    if (evidence_.over && !team_.shares_machine && !evidence_.crowded.contains(*evidence_.over)) {
      seek(*evidence_.over, evidence_.at(*evidence_.over).overruns);
    }
  }

  void narrow_together() {
    if (problem_.strategy == Strategy::automatic && is_creeping()) return stride();
    if (!is_routine(lead_)) add(lead_);
    if (lead_.then && is_open(*lead_.then)) add({*lead_.then, lead_.reason});
    if (lead_.reason == Reason::earlier_proof) return;  // It is all but sure to hold.
    if (problem_.strategy == Strategy::step) return step();
    if (problem_.strategy == Strategy::bisect || !follow_belief()) split();
  }

  // A run that has far outlasted the trend refutes it, and no weighing of its futures would do.
  std::optional<Running> most_overdue() const {
    const Trend& trend = known_.trend(resource::kTime);
    std::optional<Running> latest;
    double most = known_.tuning.team.refutes;
    for (const Running& run : team_.running) {
      if (trend.rising_count() == 0 || !is_open(run.n)) continue;
      const double lateness = run.seconds / trend.predict(position(run.n));
      if (lateness > most) std::tie(most, latest) = std::pair(lateness, run);
    }
    return latest;
  }

  bool follow_belief() {
    const bool at_a_cap = evidence_.over && is_cap(known_, *evidence_.over);
    const bool is_fine =
        evidence_.over &&
        evidence_.over <= times(*evidence_.largest, 1 + 2 * known_.tuning.work.finest_tolerance);
    if (at_a_cap || is_fine) return false;
    const auto overdue = most_overdue();
    const Knowledge known = overdue ? known_.with_time_of(*overdue) : known_;
    Belief belief(known, known.tuning.team.trust);
    if (belief.empty()) return false;
    const bool checks_wrap = lead_.n < kLargestSize && short_of_wrap(known_, belief.limited_by(),
                                                                     times(lead_.n, 2)) == lead_.n;
    if (checks_wrap || lead_.reason == Reason::lengthening) add(lead_);
    for (const Size n : spread(known, belief, team_, idle())) add({n, Reason::trend});
    return true;
  }

  // Round after round of dear passes, each short of the bound that was expected.
  bool is_creeping() const {
    const Tuning& tuning = known_.tuning;
    const auto dear = std::ranges::count_if(evidence_.history, [&](const Trial* trial) {
      return trial->fit == Fit::fits && share_of_budget(problem_, *trial) > tuning.fallback.dear;
    });
    return tuning.uses(Rule::no_creeping) && dear > tuning.fallback.patience + team_.workers;
  }

  // Each size lies twice as far on as the last, from as far as the latest round has come.
  void stride() {
    if (evidence_.over) return split();
    keep_running();
    const Size low = *evidence_.largest;
    const Size most = times(low, known_.tuning.longest_jump);
    Size way =
        std::max(low - evidence_.history.rbegin()[team_.workers]->n, reach(problem_, low) - low);
    for (const Move move : moves_) way = std::max(way, move.n - low);
    for (; idle() > 0 && way < most - low; way = times(way, 2)) {
      const Size n = problem_.sizes.round_up(low + std::min(times(way, 2), most - low));
      if (is_open(n)) add({n, Reason::lengthening});
    }
  }

  void step() {
    const Size most = std::max(lead_.n, times(*evidence_.largest, known_.tuning.longest_jump));
    for (Size n = lead_.n; idle() > 0 && n <= most && is_open(n) && !has(n);) {
      add({n, Reason::stepping});
      n = reach(problem_, n);
    }
  }

  // With no curve to go by: the next doublings, or else the middle of the widest gap.
  void split() {
    keep_running();
    if (!evidence_.over) {
      if (moves_.empty()) add(lead_);
      const Size twice =
          problem_.sizes.round_down(times(std::ranges::max(moves_, {}, &Move::n).n, 2));
      if (twice <= times(*evidence_.largest, known_.tuning.longest_jump) && is_open(twice)) {
        add({twice, Reason::doubling});
      }
      return;
    }
    std::set<Size> edges{*evidence_.largest, *evidence_.over};
    for (const Move move : moves_) {
      if (is_open(move.n)) edges.insert(move.n);
    }
    while (idle() > 0) {
      const auto middle = middle_of_widest(edges);
      if (!middle) return;
      edges.insert(*middle);
      add({*middle, Reason::bisecting});
    }
  }

  std::optional<Size> middle_of_widest(const std::set<Size>& edges) const {
    std::optional<Size> middle;
    Size widest = 0;
    for (auto low = edges.begin(), high = std::next(low); high != edges.end(); low = high++) {
      const Bracket gap{*low, *high};
      if (gap.is_proof(problem_) || *high - *low <= widest) continue;
      widest = *high - *low;
      middle = gap.inside(problem_, *low + widest / 2);
    }
    return middle;
  }

  const Knowledge& known_;
  const Problem& problem_;
  const Evidence& evidence_;
  const Team& team_;
  Move lead_;
  std::vector<Move> moves_;
};

}  // namespace

Duty staff(const Knowledge& known, const Team& team, Move lead) {
  return Foreman(known, team, lead).assign();
}

}  // namespace howbig::planner
