// The chance to fit falls along a logistic curve, of unknown place and width. Some instances may
// overrun at any size.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "belief/odds.hpp"
#include "scale.hpp"
#include "tuning.hpp"

namespace howbig::planner {
namespace {

// Between the sizes that were run, and beyond them.
std::vector<double> cell_edges(const VotesBySize& votes) {
  std::vector<double> edges{position(votes.begin()->first) - std::numbers::ln2};
  const auto reach = [&](double x) { edges.insert(edges.end(), {(edges.back() + x) / 2, x}); };
  for (const auto& [n, tally] : votes) reach(position(n));
  reach(edges.back() + std::numbers::ln2);
  reach(edges.back() + std::log(kTuning.scatters.furthest));
  return edges;
}

double likelihood_of_bound(double bound, double chance, const VotesBySize& votes, double best) {
  const Tuning::Chances& tuning = kTuning.chances;
  double sum = 0;
  for (const auto& [most, odds] :
       {std::pair(1.0, 1.0),
        {1 - tuning.stuck * std::min(1.0, 2 - 2 * chance), tuning.odds_of_stuck}}) {
    for (const double width : tuning.widths) {
      double log_likelihood = -best;
      for (const auto& [n, tally] : votes) {
        const double fits =
            most / (1 + (most / chance - 1) * std::exp((position(n) - bound) / width));
        log_likelihood += tally.log_likelihood(std::lerp(tuning.lapse, 1 - tuning.lapse, fits));
      }
      sum += odds * std::exp(log_likelihood);
    }
  }
  return sum / static_cast<double>(tuning.widths.size()) + std::numeric_limits<double>::min();
}

}  // namespace

VotesBySize votes_of(const std::vector<Trial>& trials) {
  VotesBySize votes;
  for (const Trial& trial : trials) {
    if (trial.fit == Fit::fits) ++votes[trial.n].passes;
    if (trial.fit == Fit::over) ++votes[trial.n].overruns;
  }
  return votes;
}

Odds odds_from_votes(double chance, const VotesBySize& votes) {
  double best = 0;  // No curve is likelier, so likelihoods are kept relative to this.
  for (const auto& [n, tally] : votes) best += tally.best_log_likelihood();
  const std::vector<double> edges = cell_edges(votes);
  std::vector<double> below{0};
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double middle = (edges[i - 1] + edges[i]) / 2;
    below.push_back(below.back() +
                    (edges[i] - edges[i - 1]) * likelihood_of_bound(middle, chance, votes, best));
  }
  const auto quantile = [&](double share) {
    const double mass = share * below.back();
    const auto i = static_cast<std::size_t>(std::ranges::lower_bound(below, mass) - below.begin());
    return std::lerp(edges[i - 1], edges[i], (mass - below[i - 1]) / (below[i] - below[i - 1]));
  };
  return {quantile(0.05), quantile(0.5), quantile(0.95),
          best + std::log(below.back() / (edges.back() - edges.front()))};
}

}  // namespace howbig::planner
