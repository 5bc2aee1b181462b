#include "plan/playout.hpp"

#include <algorithm>
#include <span>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// A good script, which knows the explanation that its curve was drawn from but not the curve.
class Script {
 public:
  Script(const Problem& problem, const Tuning& tuning, const Future& future, Bracket bracket)
      : problem_(problem),
        tuning_(tuning),
        future_(future),
        fit_(*future.fit),
        bracket_(bracket),
        low_(position(bracket.low)),
        high_(position(bracket.high.value_or(kLargestSize))),
        last_price_(future.price(future.curve.first_level())) {}

  bool is_done() const { return bracket_.is_closed(problem_); }

  /// Returns the run's price.
  double run(Size n, double luck) {
    const double x = position(n);
    const Future::Run run = future_.run(x, luck);
    if (run.fits) {
      bracket_.low = n;
      low_ = x;
      last_price_ = run.price;
      if (!is_done()) fit_.observe(x, run.used);
    } else {
      bracket_.high = n;
      high_ = x;
    }
    return run.price;
  }

  // It tries to close the proof if that should work, comes nearer while that is cheap and it is in
  // doubt, and otherwise aims at the bound.
  Size next() const {
    const Tuning::Script& script = tuning_.script;
    const Reach reach = fit_.reach(future_.limit);
    const double from = reach.chance_below(low_);
    const double to = bracket_.high ? reach.chance_below(high_) : 1;
    const double median = reach.quantile(std::lerp(from, to, 0.5));
    const double doubt = median - reach.quantile(std::lerp(from, to, 0.25));
    const double above_low = median - (low_ + width());
    const double below_high = high_ - width() - median;

    double aim = median;
    if (std::min(above_low, below_high) < 0) {
      aim = above_low < below_high ? low_ : high_;
    } else if (last_price_ < script.cheap && doubt > std::hypot(width(), future_.jitter)) {
      aim = std::lerp(low_, aim, script.approach);
    }
    const Size most = future_.jitter > 0 ? times(bracket_.low, tuning_.longest_jump) : kLargestSize;
    return bracket_.inside(problem_, std::min(size_at(aim), most));
  }

  /// The runs that bisection would still need.
  double rest() const {
    const double gap = bracket_.high ? high_ - low_ : 2 * std::abs(future_.bound - low_);
    return std::log2(2 + gap / width());
  }

 private:
  double width() const {
    return std::max(problem_.tolerance, 1 / (static_cast<double>(bracket_.low) + 1));
  }

  const Problem& problem_;
  const Tuning& tuning_;
  const Future& future_;
  Explanation fit_;
  Bracket bracket_;
  double low_;
  double high_;
  double last_price_;
};

}  // namespace

double play_out(const Problem& problem, const Tuning& tuning, const Future& future, Bracket bracket,
                Size n) {
  Script script(problem, tuning, future, bracket);
  const std::span<const double> luck = future.luck.of_runs;
  double spent = script.run(n, luck[0]);
  for (const double next_luck : luck.subspan(1)) {
    if (script.is_done()) return spent;
    spent += script.run(script.next(), next_luck);
  }
  return script.is_done() ? spent : spent + script.rest();
}

}  // namespace howbig::planner
