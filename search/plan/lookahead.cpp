#include "plan/lookahead.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "plan/jumps.hpp"
#include "plan/playout.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

constexpr const auto& kWork = kTuning.work;

class Lookahead {
 public:
  Lookahead(const Knowledge& known, Belief& belief)
      : known_(known),
        tuning_(known.tuning),
        belief_(belief),
        trend_(known.trend(belief.limited_by())),
        problem_{.sizes = known.problem.sizes,
                 .tolerance = std::max(known.problem.tolerance, kWork.finest_tolerance)},
        bracket_(known.evidence.bracket()),
        low_(position(bracket_.low)),
        most_(furthest(known, belief)) {
    if (trend_.likeness() < 0.5) return;
    for (const Trial& hint : known.problem.hints) {
      if (hint.fit == Fit::fits && hint.n <= most_ && bracket_.inside(problem_, hint.n) == hint.n) {
        hinted_.push_back(hint.n);
      }
    }
  }

  Size choose() {
    const Rung rung = climb();
    const bool in_sight = trend_.rising_count() > 0 || trend_.likeness() > 0.5 || bracket_.high;
    if (!in_sight) return is_flat() ? std::max(rung.n, stride()) : rung.n;
    const bool matters = rung.price > tuning_.lookahead.trifle;
    return tuning_.uses(Rule::play_out) && matters ? race(candidates(rung.n)) : rung.n;
  }

 private:
  struct Rung {
    Size n;
    double price;  // Expected, in runs at the bound.
  };

  Size allowed(double x) const { return bracket_.inside(problem_, std::min(size_at(x), most_)); }

  // Two programs are best compared at one size, so a hinted size is preferred to others near it.
  std::optional<Size> hinted_near(double x) const {
    std::optional<Size> nearest;
    double least = (x - low_) / 2;
    for (const Size n : hinted_) {
      if (const double apart = std::abs(position(n) - x); apart < least) {
        nearest = n;
        least = apart;
      }
    }
    return nearest;
  }

  // Evenly spaced sizes, from a share of the way to the likely bound up to it.
  std::set<Size> rungs(double from) const {
    const double top = std::min(belief_.quantile(0.5), position(most_));
    std::set<Size> sizes;
    for (int rung = 1; rung <= kWork.rungs; ++rung) {
      const double x = std::lerp(low_, top, std::lerp(from, 1, 1.0 * rung / kWork.rungs));
      sizes.insert(hinted_near(x).value_or(allowed(x)));
    }
    return sizes;
  }

  // Far from the bound the proof is beside the point: this gets furthest for its price.
  Rung climb() {
    Rung best{};
    double least_rate = HUGE_VAL;
    for (const Size n : rungs(0)) {
      const double x = position(n);
      double total = 0;
      double price = 0;
      double passes = 0;
      for (const Future& future : belief_.futures()) {
        const Future::Run run = future.run(x, 0);
        total += future.weight;
        price += future.weight * run.price;
        passes += run.fits ? future.weight : 0;
      }
      const double rate = (price + total * tuning_.lookahead.overhead) /
                          std::max(passes * (x - low_), kTuning.guards.tiny);
      if (rate < least_rate) {
        best = {n, price / total};
        least_rate = rate;
      }
    }
    return best;
  }

  // Several sizes have cost the same, and little.
  bool is_flat() const {
    const Trial& pass = *known_.evidence.at(bracket_.low).pass;
    return tuning_.uses(Rule::flat_stride) && trend_.readings().flat.size() > 1 &&
           share_of_budget(known_.problem, pass) < tuning_.fallback.dear;
  }

  // From half the longest jump at `flat_size`, towards all of it.
  Size stride() const {
    const auto n = static_cast<double>(bracket_.low);
    const double share = n / (n + tuning_.lookahead.flat_size);
    return allowed(low_ + std::log(std::lerp(1, tuning_.longest_jump, share)));
  }

  // The script knows its curve's law, so playouts overrate a timid step followed by a bold one.
  // No candidate is timid.
  std::vector<Size> candidates(Size climbed) const {
    const auto proving = [&](double chance) {
      return allowed(belief_.quantile(chance) - problem_.tolerance / 2);
    };
    std::set<Size> sizes = rungs(tuning_.lookahead.least_progress);
    const Size least = std::max(*sizes.begin(), std::min(climbed, proving(0.5)));
    sizes.insert({least, allowed(position(reach(problem_, proving(0.5))))});
    for (const double chance : kWork.quantiles) sizes.insert(proving(chance));
    if (bracket_.high) sizes.insert(allowed(position(*bracket_.high)));
    return {sizes.lower_bound(least), sizes.end()};
  }

  // Every candidate is played out on the same futures. The dearer half drops out, and the rest
  // are played on as many futures again.
  Size race(const std::vector<Size>& sizes) {
    std::vector<std::pair<double, Size>> field;
    field.reserve(sizes.size());
    for (const Size n : sizes) field.emplace_back(0, n);
    std::size_t played = 0;
    for (std::size_t count = tuning_.first_heat; field.size() > 1; count *= 2) {
      for (const Future& future : belief_.futures(count).subspan(played)) {
        for (auto& [cost, n] : field) {
          cost += future.weight * play_out(problem_, tuning_, future, bracket_, n);
        }
      }
      played = count;
      std::ranges::stable_sort(field);
      field.resize((field.size() + 1) / 2);
    }
    return field.front().second;
  }

  const Knowledge& known_;
  const Tuning& tuning_;
  Belief& belief_;
  const Trend& trend_;  // Of what is expected to run out.
  Problem problem_;
  Bracket bracket_;
  double low_;
  Size most_;
  std::vector<Size> hinted_;
};

}  // namespace

Size cheapest_next(const Knowledge& known, Belief& belief) {
  return Lookahead(known, belief).choose();
}

}  // namespace howbig::planner
