#include "belief/stairs.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "scale.hpp"

namespace howbig::planner {
namespace {

constexpr const auto& kStairs = kTuning.stairs;

class Miniature {
 public:
  Miniature(const Knowledge& known, const std::string& resource)
      : known_(known),
        trend_(known.trend(resource)),
        room_(known.problem.budget.at(resource) - trend_.readings().floor),
        width_(std::max(known.problem.tolerance, kTuning.work.finest_tolerance) / 2),
        growth_(known.evidence.passes(resource)) {
    const double floor = trend_.readings().floor;
    for (auto& [n, used] : growth_) used -= floor;
    // As far down as growth still stands clear of start-up.
    const double most = std::clamp(2 * room_ / floor, 1.0, kStairs.most_scale);
    scale_ = static_cast<Size>(std::bit_floor(static_cast<unsigned>(most)));
  }

  Stairs find() const {
    if (!is_worth_it()) return {};
    // The curve repeats if dear passes, two or more, stand in one ratio to their miniatures.
    std::vector<double> ratios;
    std::optional<Size> untried;
    Size compared = kLargestSize;
    for (auto pass = growth_.rbegin(); pass != growth_.rend(); ++pass) {
      if (pass->second * kStairs.most_scale < room_) break;
      const Size small = scaled_down(pass->first);
      if (growth_.contains(small)) {
        ratios.push_back(pass->second / growth_.at(small));
        compared = pass->first;
      } else if (!untried && !known_.evidence.tried(small) &&
                 pass->first < divided(compared, kStairs.least_step)) {
        untried = small;
      }
    }
    if (ratios.size() < 2) return untried ? Stairs(Rehearsal{*untried}) : Stairs();
    const auto [least, most] = std::ranges::minmax(ratios);
    if (!(least > 1 && most < least * (1 + kStairs.alike))) return {};
    const bool exact = !trend_.readings().varies_between_runs && most < least * (1 + kStairs.exact);
    return bisect(room_ / ratios.front(), exact);
  }

 private:
  Size scaled_down(Size n) const { return known_.problem.sizes.round_down(n / scale_); }

  // The search is near the limit, the curve is rough, and small runs are cheap and fine enough.
  bool is_worth_it() const {
    const auto& [low, at_low] = *growth_.rbegin();
    const auto over = known_.evidence.over;
    const bool jumped = over && trend_.predict(position(*over)) * (1 + kStairs.alike) <
                                    room_ + trend_.readings().floor;
    const auto [drift, steps] = trend_.texture();
    return at_low > kStairs.near * room_ && (jumped || std::max(drift, steps) > kStairs.rough) &&
           static_cast<double>(scale_) * kStairs.near > 0.5 &&
           known_.trend(resource::kTime).rise() * kStairs.near > 1 &&
           static_cast<double>(scaled_down(low)) * width_ > 1;
  }

  // For the miniature of the limit: as long as there may be a step there or, if the likeness is
  // exact, even on a tread.
  Stairs bisect(double limit, bool exact) const {
    const auto above = std::find_if(growth_.upper_bound(scaled_down(growth_.rbegin()->first)),
                                    growth_.end(), [&](auto& pass) { return pass.second > limit; });
    if (above == growth_.end() || above == growth_.begin()) return {};
    const auto below = std::prev(above);
    const bool sheer = above->second > kStairs.least_step * below->second;
    if (!sheer && !exact) return {};
    if (above->first <= times(below->first, 1 + width_)) {
      return Step{times(above->first, static_cast<double>(scale_)), sheer};
    }
    const Size middle = known_.problem.sizes.round_down(
        size_at((position(below->first) + position(above->first)) / 2));
    return known_.evidence.tried(middle) ? Stairs() : Rehearsal{middle};
  }

  const Knowledge& known_;
  const Trend& trend_;
  double room_;
  double width_;
  std::map<Size, double> growth_;  // What each size that fitted used, beyond start-up.
  Size scale_ = 1;
};

}  // namespace

Stairs find_step(const Knowledge& known, const std::string& resource) {
  if (!known.tuning.uses(Rule::rehearse) || known.trend(resource).readings().rising.size() < 2) {
    return {};
  }
  return Miniature(known, resource).find();
}

}  // namespace howbig::planner
