// Where a random cost fits with a given chance: what its runs suggest, by two models of them.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include "howbig/search.hpp"

namespace howbig::planner {

struct Votes {
  int passes = 0;
  int overruns = 0;

  int runs() const { return passes + overruns; }
  double log_likelihood(double chance_to_fit) const {
    return passes * std::log(chance_to_fit) + overruns * std::log1p(-chance_to_fit);
  }
  double share() const { return static_cast<double>(passes) / runs(); }
  /// No chance makes these votes likelier.
  double best_log_likelihood() const {
    return passes > 0 && overruns > 0 ? log_likelihood(share()) : 0;
  }
};

using VotesBySize = std::map<Size, Votes>;

VotesBySize votes_of(const std::vector<Trial>& trials);

/// All in positions.
struct Odds {
  double low;  ///< The 90% interval's ends.
  double middle;
  double high;
  double evidence;  ///< The log likelihood of which runs fitted.
  /// If costs were modelled: where they are 1, 2, 3... e-folds lower, as far as they say anything.
  std::vector<double> cheaper{};
  bool is_of_costs = false;
};

/// From the whole distribution of a resource's cost. Nothing unless that has been seen to grow.
std::optional<Odds> odds_from_costs(const Problem& problem, const std::vector<Trial>& trials,
                                    const std::string& resource, int draws);

/// From which runs fitted alone, for a cliff, or a limit that no reading shows.
Odds odds_from_votes(double chance, const VotesBySize& votes);

}  // namespace howbig::planner
