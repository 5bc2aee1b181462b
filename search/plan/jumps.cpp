#include "plan/jumps.hpp"

#include <algorithm>

#include "scale.hpp"

namespace howbig::planner {

Size furthest(const Knowledge& known, const Belief& belief) {
  const Tuning& tuning = known.tuning;
  if (!tuning.uses(Rule::longest_jump)) return kLargestSize;
  const Problem& problem = known.problem;
  Size most = times(*known.evidence.largest, tuning.longest_jump);
  if (const Trend& trend = known.trend(belief.limited_by()); trend.readings().like_a_batch) {
    const Size leap = times(size_at(belief.quantile(tuning.leap.risk)), tuning.longest_jump);
    const Size blind = times(std::max<Size>(*known.evidence.largest, 1), tuning.leap.blind);
    most = std::max(most, trend.rising_count() == 0 ? std::min(leap, blind) : leap);
  }
  most = std::max(most, problem.start.value_or(0));
  if (problem.same_program) {
    for (const Trial& hint : problem.hints) most = std::max(most, hint.n);
  }
  return most;
}

Size short_of_wrap(const Knowledge& known, const std::string& resource, Size n) {
  const Tuning::Shape& shape = known.tuning.shape;
  const Size low = *known.evidence.largest;
  const Size wrap = known.problem.sizes.round_up(shape.wrap);
  if (!known.tuning.uses(Rule::check_wrap) || low >= wrap || n < wrap) return n;
  const Size overflow = known.problem.sizes.round_down(shape.overflow - 1);
  if (low < overflow && known.trend(resource).rise() < shape.near_start_up) return overflow;
  return n > times(wrap, shape.past_wrap) ? wrap : n;
}

}  // namespace howbig::planner
