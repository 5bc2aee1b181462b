#include "plan/survey.hpp"

#include <algorithm>
#include <numeric>

#include "belief/odds.hpp"
#include "plan/move.hpp"
#include "proof/evidence.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

constexpr const Tuning::Surveys& kSurveys = kTuning.surveys;

// What most overruns ran out of, or else what the largest pass came nearest to.
std::string limiting_resource(const Problem& problem, const std::vector<Trial>& trials) {
  Amounts weights;
  const Trial* largest = nullptr;
  for (const Trial& trial : trials) {
    if (trial.fit == Fit::over && !trial.limited_by.empty()) weights[trial.limited_by] += 1;
    if (trial.fit == Fit::fits && (largest == nullptr || trial.n > largest->n)) largest = &trial;
  }
  for (const auto& [resource, limit] : problem.budget) {
    weights[resource] +=
        largest != nullptr ? amount(largest->used, resource).value_or(0) / limit : 0;
  }
  return weights.empty()
             ? ""
             : std::ranges::max_element(weights, {}, &Amounts::value_type::second)->first;
}

class Survey {
 public:
  Survey(const Problem& problem, std::vector<Trial> trials, const Tuning& tuning)
      : problem_(problem), tuning_(tuning), sizes_(problem.sizes), trials_(std::move(trials)) {
    if (!votes_.empty()) odds_ = believe(kTuning.chances.draws);
    // Else it would end on the first few draws that happen to lie close.
    if (odds_ && odds_->is_of_costs && is_narrow() && is_borne_out()) {
      odds_ = believe(kTuning.chances.last_draws);
    }
    // The sizes above it clearly fit too often, so the climb goes on.
    if (odds_ && leaning(votes_from(sizes_.after(allowed(odds_->middle)))) > kSurveys.clear &&
        allowed(odds_->middle) < sizes_.last()) {
      odds_.reset();
    }
  }

  Decision decide(const Team& team) {
    Decision decision = standing();
    if (decision.status != Status::searching && team.running.empty()) return decision;
    const bool goes_on = decision.status == Status::searching;
    for (const Running& run : team.running) planned_.push_back(run.n);
    std::vector<Move> moves;
    while (goes_on && std::ssize(planned_) < team.workers) {
      const auto move = next_move();
      if (!move) break;
      planned_.push_back(moves.emplace_back(*move).n);
    }
    for (const Running& run : team.running) moves.push_back({run.n, Reason::sampling});
    for (const Move move : moves) propose(decision, move, {});
    return decision;
  }

 private:
  std::optional<Odds> believe(int draws) const {
    auto by_costs = odds_from_costs(problem_, trials_, resource_, draws);
    if (all_.overruns == 0) return by_costs;
    Odds by_votes = odds_from_votes(*problem_.chance, votes_);
    const bool costs_hold = by_costs && by_costs->evidence + kSurveys.refutes > by_votes.evidence;
    return costs_hold ? by_costs : by_votes;
  }

  Votes votes_from(Size least, Size most = kLargestSize) const {
    Votes all;
    for (const auto& [n, votes] : votes_) {
      if (n < least || n > most) continue;
      all.passes += votes.passes;
      all.overruns += votes.overruns;
    }
    return all;
  }

  // The log odds that these runs fit more often than asked; negative if less often.
  double leaning(const Votes& votes) const {
    if (votes.runs() < kSurveys.least_runs) return 0;
    return std::copysign(votes.best_log_likelihood() - votes.log_likelihood(*problem_.chance),
                         votes.share() - *problem_.chance);
  }

  // Sizes too small to work are gone round. Above those, a few crashes are left out.
  std::vector<Size> crashes() const {
    std::vector<Size> sizes;
    for (const Trial& trial : trials_) {
      if (trial.fit == Fit::failed && (votes_.empty() || trial.n >= votes_.begin()->first)) {
        sizes.push_back(trial.n);
      }
    }
    std::ranges::sort(sizes);
    return sizes;
  }

  std::optional<Size> breaking_size() const {
    const std::vector<Size> sizes = crashes();
    const auto needed =
        votes_.empty() ? kTuning.failures.most_detours + 1 : kTuning.failures.confirm_edge;
    for (auto first = sizes.begin(); sizes.end() - first >= needed; ++first) {
      const auto runs =
          std::ranges::count_if(trials_, [&](const Trial& trial) { return trial.n >= *first; });
      if (static_cast<double>(sizes.end() - first) >
              kSurveys.bearable_crashes * static_cast<double>(runs) &&
          (votes_.empty() || first == sizes.begin() || 2 * (sizes.end() - first) > runs)) {
        return *first;
      }
    }
    return {};
  }

  Size allowed(double x) const { return sizes_.round_down(size_at(x)); }

  bool is_narrow() const {
    const Size low = allowed(odds_->low);
    const Size high = allowed(odds_->high);
    const double tolerance = problem_.tolerance;
    return (tolerance > 0 && high <= sizes_.after(low)) ||
           static_cast<double>(high - low) <=
               tolerance * static_cast<double>(allowed(odds_->middle));
  }

  // Whether sizes from the interval up have overrun: once if costs foretell it, or else clearly.
  bool is_checked_above() const {
    if (odds_->is_of_costs) return votes_from(allowed(odds_->low)).overruns > 0;
    const Size middle = allowed(odds_->middle);
    return std::min(leaning(votes_from(sizes_.after(middle))),
                    leaning(votes_from(rung_above(middle)))) < -kSurveys.clear_cliff;
  }

  bool is_checked_below() const {
    const Size middle = allowed(odds_->middle);
    const Votes below = votes_from(0, middle);
    const bool is_foretold = odds_->is_of_costs && middle > least();
    return is_foretold ||
           leaning(below) > (below.runs() < kSurveys.ample_runs ? kSurveys.clear : 0);
  }

  // A curve alone ends no search. At the last size, its own runs decide.
  bool is_borne_out() const {
    const Votes near = votes_from(allowed(odds_->low));
    const bool is_coarse = allowed(odds_->high) <= sizes_.after(allowed(odds_->low));
    const Votes from_there = is_coarse ? votes_from(allowed(odds_->middle)) : near;
    return from_there.passes > 0 && near.runs() >= kSurveys.least_runs && is_checked_above() &&
           is_checked_below() && std::ssize(trials_) >= kSurveys.least_in_all &&
           allowed(odds_->middle) < sizes_.last();
  }

  // Whether an end of the sizes fits more often than asked (1), or less often (-1). After ample
  // runs, the bound is so near it that any leaning will do.
  bool leans(Size n, int side, double clear) const {
    const Votes votes = votes_from(n, n);
    return side * leaning(votes) > (votes.runs() < kSurveys.ample_runs ? clear : 0);
  }

  // A size in the gap below the one that breaks, if that is wide.
  std::optional<Size> before_the_break(Size at) const {
    const auto next = votes_.lower_bound(at);
    if (next == votes_.begin()) return {};
    const Size works = std::prev(next)->first;
    if (at <= reach({.sizes = sizes_}, works)) return {};
    return std::max(sizes_.round_down(works + (at - works) / 2), sizes_.after(works));
  }

  Decision standing() const {
    Decision decision{.limited_by = resource_};
    if (const auto at = breaking_size()) {
      return before_the_break(*at) ? Decision()
                                   : Decision{.status = Status::failed, .failed_at = at};
    }
    if (!votes_.empty() && !crashes().empty()) {
      decision.warnings.push_back("the estimate leaves out the runs that failed, " +
                                  std::to_string(crashes().size()) + " in all");
    }
    if (!votes_.empty() && leans(least(), -1, kSurveys.clear_cliff)) {
      decision.status = Status::none;
    } else if (leans(sizes_.last(), 1, kSurveys.clear)) {
      decision.limited_by.clear();
      decision.largest = sizes_.last();
      decision.status = Status::max;
      if (!sizes_.capped()) give_up(decision, Reason::all_fit);
    } else if (odds_) {
      decision.estimate = {allowed(odds_->middle), allowed(odds_->low), allowed(odds_->high),
                           resource_};
      if (is_narrow() && is_borne_out()) decision.status = Status::estimated;
    }
    if (decision.status == Status::searching && std::ssize(trials_) >= kSurveys.most_runs) {
      decision.status = Status::estimated;
      if (!odds_ || !is_borne_out()) give_up(decision, Reason::no_fall);
    }
    return decision;
  }

  // The smallest size that may work.
  Size least() const {
    const bool has_failed_below = std::ranges::any_of(trials_, [&](const Trial& trial) {
      return trial.fit == Fit::failed && trial.n < votes_.begin()->first;
    });
    return has_failed_below ? votes_.begin()->first : sizes_.first();
  }

  Size stride_from(Size n, double factor) const {
    return std::max(sizes_.round_down(times(n, factor)), sizes_.after(n));
  }

  // The same for every tool, so that they meet on the same instances.
  Size rung_above(Size n) const {
    return stride_from(n, n < kSurveys.steep_below ? kSurveys.stride : 2);
  }

  // Other workers wait for the climb's first runs, and then keep to sizes that have been reached.
  std::optional<Move> next_move() const {
    if (trials_.empty()) {
      return planned_.empty() ? std::optional(Move{sizes_.first(), Reason::smallest})
                              : std::nullopt;
    }
    const Size top = std::ranges::max(trials_, {}, &Trial::n).n;
    if (votes_.empty()) {
      if (!planned_.empty()) return {};
      return Move{std::max(stride_from(top, 2), problem_.start.value_or(0)), Reason::detour};
    }
    if (const auto at = breaking_size()) {
      return planned_.empty()
                 ? std::optional(Move{before_the_break(*at).value(), Reason::bisecting})
                 : std::nullopt;
    }
    if (odds_ &&
        (all_.overruns > 0 || odds_->cheaper.empty() || position(top) >= odds_->cheaper.back())) {
      const Size n =
          is_narrow() ? check() : (odds_->cheaper.empty() ? near_the_bound() : best_depth());
      if (n < rung_above(top) || top == sizes_.last()) {
        return Move{std::max(n, least()), Reason::sampling};
      }
    }
    if (!planned_.empty()) return {};
    return Move{rung_above(top), Reason::stepping};
  }

  // What an interval that is narrow enough still lacks.
  Size check() const {
    const Size low = allowed(odds_->low);
    const Size high = allowed(odds_->high);
    if (allowed(odds_->middle) == sizes_.last()) return sizes_.last();
    if (votes_from(low).passes == 0) return low;
    if (!is_checked_below()) {
      return std::min(low, sizes_.round_down(divided(high, kSurveys.stride)));
    }
    if (is_checked_above()) return near_the_bound();
    return odds_->is_of_costs || votes_from(sizes_.after(high)).passes == 0 ? sizes_.after(high)
                                                                            : rung_above(high);
  }

  // Each side in turn, so that the least that is known of either grows.
  Size near_the_bound() const {
    const Size below = allowed(odds_->middle);
    const bool is_below = position(below) <= odds_->middle;
    return (trials_.size() + planned_.size()) % 2 == 0 || !is_below ? below : sizes_.after(below);
  }

  Size on_grid(double x) const {
    const Size n = size_at(std::round(x / kSurveys.grid) * kSurveys.grid);
    const Size below = sizes_.round_down(n);
    return position(sizes_.after(below)) - x < x - position(below) ? sizes_.after(below) : below;
  }

  // Each e-fold below the bound gets its share of the time. Cheap sizes show the slope and the
  // scatter for little, and dear ones keep the curve honest.
  Size best_depth() const {
    std::vector<double> places{odds_->middle};
    places.append_range(odds_->cheaper);
    places.resize(std::min(places.size(), kSurveys.shares.size()));
    const auto depth_of = [&](Size n) {
      const auto distance = [&](double x) { return std::abs(x - position(n)); };
      return static_cast<std::size_t>(std::ranges::min_element(places, {}, distance) -
                                      places.begin());
    };
    const double lowest = places.back() - (places[places.size() - 2] - places.back()) / 2;
    // Where small sizes overrun too, no run is cheap.
    const Votes small = votes_from(0, allowed(places.back()));
    const double overhead =
        tuning_.lookahead.overhead + this->overhead() + small.overruns / (small.runs() + 1.0);
    const auto price = [&](std::size_t depth) {
      return overhead + std::exp(-static_cast<double>(depth));
    };
    std::vector<double> spent(places.size());
    for (const Trial& trial : trials_) {
      if (position(trial.n) >= lowest) spent[depth_of(trial.n)] += price(depth_of(trial.n));
    }
    for (const Size n : planned_) spent[depth_of(n)] += price(depth_of(n));
    for (std::size_t depth = 0; depth < spent.size(); ++depth) {
      spent[depth] = (spent[depth] + price(depth)) / kSurveys.shares[depth];
    }
    const auto depth = static_cast<std::size_t>(std::ranges::min_element(spent) - spent.begin());
    // Where sizes are coarse, no run may come near a depth, and it would be chosen for ever.
    const Size n = on_grid(places[depth]);
    const bool is_coarse = depth_of(n) != depth || position(n) < lowest || n < least();
    if (is_coarse || (depth == 0 && is_cornered())) return near_the_bound();
    // Unless something at the bound overruns, it may well lie higher.
    const Votes top = votes_from(allowed(std::midpoint(places[0], places[1])));
    return depth == 0 && top.overruns == 0 && leaning(top) > 0
               ? on_grid(std::midpoint(odds_->middle, odds_->high))
               : n;
  }

  // Whether the bound is known to a few sizes, or lies beyond those allowed.
  bool is_cornered() const {
    const Size low = allowed(odds_->low);
    return size_at(odds_->high) <= sizes_.after(low) || low == sizes_.last();
  }

  // What a run costs whatever its size, over what one at the bound adds to that.
  double overhead() const {
    double least = HUGE_VAL;
    double most = amount(problem_.budget, resource::kTime).value_or(0);
    if (!is_duration(resource_)) most = 0;
    for (const Trial& trial : trials_) {
      if (trial.fit == Fit::failed) continue;
      const double seconds = amount(trial.used, resource::kTime).value_or(0) + trial.setup_seconds;
      least = std::min(least, seconds);
      most = std::max(most, seconds);
    }
    return most > 2 * least ? least / (most - least) : 1;
  }

  const Problem& problem_;
  const Tuning& tuning_;
  const Sizes& sizes_;
  std::vector<Trial> trials_;
  VotesBySize votes_ = votes_of(trials_);
  std::string resource_ = limiting_resource(problem_, trials_);
  Votes all_ = votes_from(0);
  std::optional<Odds> odds_;
  std::vector<Size> planned_;  // Or running.
};

}  // namespace

Decision survey(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning,
                const Team& team) {
  std::vector<Trial> allowed = trials;
  std::erase_if(allowed, [&](const Trial& trial) { return !problem.sizes.contains(trial.n); });
  return Survey(problem, std::move(allowed), tuning).decide(team);
}

}  // namespace howbig::planner
