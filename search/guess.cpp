#include "guess.hpp"

#include "scale.hpp"
#include "trend.hpp"

namespace howbig::planner {
namespace {

// A guess that passed is believed, and the size above it tried, if it used this much of the budget
// or is so small that one size is a long step anyway.
constexpr double kNearlyThere = 0.9;
constexpr Size kFewSizes = 64;
constexpr int kStepsUp = 3;

// A guess that overran may be a hundred times too large. The climb from below tells, by the time it
// has reached this share of the budget; if the trend then leaves this chance, the guess was close.
constexpr double kEnoughToTell = 0.015;
constexpr double kPlausible = 0.25;

std::optional<Move> above_a_pass(const Problem& problem, const Evidence& evidence,
                                 std::optional<Size> ceiling) {
  const Size low = *evidence.largest;
  const bool alone = evidence.by_size.begin()->first == problem.start;
  if (!alone || (ceiling && *ceiling <= reach(problem, reach(problem, low)))) return {};
  const bool near = share_of_budget(problem, *evidence.at(low).pass) > kNearlyThere;
  const auto steps = std::ssize(evidence.by_size);
  if (!ceiling && (near ? steps <= kStepsUp : steps == 1 && low < kFewSizes)) {
    return Move{reach(problem, low), "just above the guess"};
  }
  // Sizes this close together say nothing of the slope, which a far smaller one gives cheaply.
  const Size smaller = problem.sizes.round_down(low / 6);
  if (low < kFewSizes || smaller > *problem.start / 2) return {};
  return Move{smaller, "measuring the slope"};
}

std::optional<Move> below_an_overrun(const Problem& problem, const Evidence& evidence,
                                     Size ceiling) {
  const Size guess = *problem.start;
  const Size low = *evidence.largest;
  const std::string& resource = evidence.at(guess).overrun->limited_by;
  // Noise can fail the size just below a good guess too.
  const bool noisy = guess >= kFewSizes && is_duration(resource);
  if (ceiling != guess && !(noisy && ceiling == reach_back(problem, guess))) return {};

  const Move back{reach_back(problem, ceiling), "just below the guess"};
  const auto limit = amount(problem.budget, resource);
  const Trend trend(evidence, resource);
  if (back.n <= low || evidence.tried(back.n) || !limit || trend.rising_count() < 2) return {};
  if (amount(evidence.at(low).pass->used, resource) < kEnoughToTell * *limit) return {};
  const double chance = 1 - trend.crossing(*limit, 1).chance_below(position(back.n));
  return chance > kPlausible ? std::optional(back) : std::nullopt;
}

}  // namespace

std::optional<Move> follow_guess(const Problem& problem, const Evidence& evidence,
                                 std::optional<Size> ceiling) {
  if (!problem.start || !evidence.tried(*problem.start)) return {};
  const Fit fit = evidence.at(*problem.start).fit;
  if (fit == Fit::fits) return above_a_pass(problem, evidence, ceiling);
  return fit == Fit::over && ceiling ? below_an_overrun(problem, evidence, *ceiling) : std::nullopt;
}

}  // namespace howbig::planner
