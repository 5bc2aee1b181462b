#include "plan/guess.hpp"

#include "scale.hpp"

namespace howbig::planner {
namespace {

bool is_small(const Tuning& tuning, Size n) {
  return static_cast<double>(n) < tuning.guess.few_sizes;
}

std::optional<Move> after_a_pass(const Knowledge& known, std::optional<Size> ceiling) {
  const Problem& problem = known.problem;
  const Evidence& evidence = known.evidence;
  const Tuning& tuning = known.tuning;
  const Size low = *evidence.largest;
  const bool alone = evidence.by_size.begin()->first == problem.start;
  if (!alone || (ceiling && *ceiling <= reach(problem, reach(problem, low)))) return {};

  const bool near = share_of_budget(problem, *evidence.at(low).pass) > tuning.guess.nearly_there;
  const auto steps = static_cast<double>(evidence.by_size.size());
  const bool believed = near ? steps <= tuning.guess.steps_up : steps == 1 && is_small(tuning, low);
  if (tuning.uses(Rule::above_guess) && !ceiling && believed) {
    return Move{reach(problem, low), Reason::above_guess};
  }
  if (!tuning.uses(Rule::measure_slope) || is_small(tuning, low)) return {};
  const Size smaller = problem.sizes.round_down(divided(low, tuning.guess.far_below));
  if (smaller > divided(*problem.start, tuning.guess.clearly_below)) return {};
  return Move{smaller, Reason::slope};
}

std::optional<Move> after_an_overrun(const Knowledge& known, Size ceiling) {
  const Problem& problem = known.problem;
  const Evidence& evidence = known.evidence;
  const Tuning& tuning = known.tuning;
  const Size guess = *problem.start;
  const Size low = *evidence.largest;
  const std::string& resource = evidence.at(guess).overrun->limited_by;
  // Noise can fail the size just below a good guess too.
  const bool noisy = !is_small(tuning, guess) && is_duration(resource);
  if (ceiling != guess && !(noisy && ceiling == reach_back(problem, guess))) return {};

  const Size back = reach_back(problem, ceiling);
  const auto limit = amount(problem.budget, resource);
  const Trend& trend = known.trend(resource);
  if (back <= low || evidence.tried(back) || !limit || trend.rising_count() < 2) return {};
  const auto used = amount(evidence.at(low).pass->used, resource);
  if (used < tuning.guess.enough_to_tell * *limit) return {};
  const double chance = 1 - trend.crossing(*limit).chance_below(position(back));
  return chance > tuning.guess.plausible ? std::optional(Move{back, Reason::below_guess})
                                         : std::nullopt;
}

}  // namespace

std::optional<Move> follow_guess(const Knowledge& known, std::optional<Size> ceiling) {
  const std::optional<Size> guess = known.problem.start;
  if (!guess || !known.evidence.tried(*guess)) return {};
  const Fit fit = known.evidence.at(*guess).fit;
  if (fit == Fit::fits) return after_a_pass(known, ceiling);
  if (fit != Fit::over || !ceiling || !known.tuning.uses(Rule::below_guess)) return {};
  return after_an_overrun(known, *ceiling);
}

}  // namespace howbig::planner
