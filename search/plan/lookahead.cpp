#include "plan/lookahead.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "belief/belief.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

// The share of the trends' errors to plan with.
double caution(const Knowledge& known) {
  const Tuning& tuning = known.tuning;
  const double share = tuning.uses(Rule::discount_errors) ? tuning.price.caution : 1;
  if (!tuning.uses(Rule::wary_after_overrun)) return share;
  const auto& by_size = known.evidence.by_size;
  const auto overruns = static_cast<double>(
      std::distance(by_size.upper_bound(*known.evidence.largest), by_size.end()));
  return share * std::pow(tuning.price.caution_after_overrun,
                          std::min(overruns, tuning.price.cautious_overruns));
}

// Weighted mean and spread of the bound, given one outcome of a probe.
class Moments {
 public:
  void add(double x, double weight) {
    total_ += weight;
    sum_ += weight * x;
    squares_ += weight * x * x;
  }
  double chance() const { return total_; }
  double mean() const { return total_ > 0 ? sum_ / total_ : 0; }
  double spread() const {
    return total_ > 0 ? std::sqrt(std::max(0.0, squares_ / total_ - mean() * mean())) : 0;
  }

 private:
  double total_ = 0, sum_ = 0, squares_ = 0;
};

class Lookahead {
 public:
  Lookahead(const Knowledge& known, std::optional<Size> ceiling);
  Size choose() const;

 private:
  // One place where the bound may be, with what runs would cost if it is there.
  struct Scenario {
    double x, chance;
    double offset;      // From the largest pass, with outliers pulled in.
    double progress;    // progress(x)
    double full_price;  // Of a run at the bound.
    double last_pass;   // Of the run that would be the lower end of the proof.
  };
  struct Price {
    double now = 0;
    double later = 0;
    double total() const { return now + later; }
  };

  double seconds_at(double x) const;
  double progress(double x) const;
  double pass_price(double progress, const Scenario& scenario) const;
  double waste(double spread) const;
  double ends_missing(const Scenario& scenario, Size up, Size down) const;
  Price price(Size n) const;
  std::set<Size> candidates() const;
  bool is_on_ladder(Size n, const Price& expected) const;
  bool wastes_little(double total) const;

  const Problem& problem_;
  const Tuning& tuning_;
  Size low_;
  std::optional<Size> high_;
  Belief belief_;
  const Trend& time_;
  bool timed_;  // Time is what runs out.
  double time_limit_;
  double setup_;
  double low_price_;
  double low_progress_ = 0;
  double full_price_ = 0;
  double width_ = 0;
  Moments doubt_;
  std::vector<Scenario> scenarios_;
};

Lookahead::Lookahead(const Knowledge& known, std::optional<Size> ceiling)
    : problem_(known.problem),
      tuning_(known.tuning),
      low_(*known.evidence.largest),
      high_(ceiling),
      belief_(known, ceiling, caution(known)),
      time_(known.trend(resource::kTime)),
      timed_(belief_.limited_by() == resource::kTime),
      time_limit_(amount(problem_.budget, resource::kTime).value_or(HUGE_VAL)),
      setup_(known.evidence.at(low_).pass->setup_seconds),
      low_price_(seconds_at(position(low_))) {
  low_progress_ = progress(position(low_));
  const double median = belief_.quantile(0.5);
  const Size likely = std::max(low_, problem_.sizes.round_down(size_at(median)));
  width_ = std::max(position(reach(problem_, likely)) - position(likely), tuning_.guards.tiny);

  const double furthest = belief_.quantile(1 - tuning_.price.far_outliers);
  const double nearest = belief_.quantile(tuning_.price.near_outliers);
  for (const auto& [x, chance] : belief_.places()) {
    const double offset = std::clamp(x, nearest, furthest) - position(low_);
    const double full = timed_ ? time_limit_ + setup_ : seconds_at(std::min(x, furthest));
    Scenario scenario{x, chance, offset, progress(x), full, full};
    scenario.last_pass =
        pass_price(progress(position(problem_.sizes.round_down(size_at(x)))), scenario);
    scenarios_.push_back(scenario);
    doubt_.add(offset, chance);
    full_price_ += chance * full;
  }
}

// Without timings every run costs the same.
double Lookahead::seconds_at(double x) const {
  if (time_.empty()) return std::min(1.0, time_limit_);
  if (time_.rising_count() == 0 && !timed_) x = position(low_);
  return std::min(time_.predict(x), time_limit_) + setup_;
}

// An axis along which log time rises evenly, and which still rises where time is flat.
double Lookahead::progress(double x) const {
  return (time_.empty() ? 0 : std::log(time_.predict(x))) + tuning_.guards.flat_progress * x;
}

double Lookahead::pass_price(double progress, const Scenario& scenario) const {
  if (progress >= scenario.progress) return scenario.full_price;
  const double share =
      (progress - low_progress_) / std::max(scenario.progress - low_progress_, tuning_.guards.tiny);
  return low_price_ * std::pow(scenario.full_price / low_price_, std::max(share, 0.0));
}

double Lookahead::waste(double spread) const {
  return full_price_ * tuning_.price.waste *
         std::log1p(std::pow(tuning_.price.waste_onset * spread / width_, 2));
}

// The price of the ends of the proof that an open bracket lacks. Its lower end will not do if the
// size one width `up` from it fits, nor its upper end if the size one width `down` does not.
double Lookahead::ends_missing(const Scenario& scenario, Size up, Size down) const {
  const double lower = belief_.chance_to_fit(position(up), scenario.x);
  const double upper = 1 - belief_.chance_to_fit(position(down), scenario.x);
  return lower * scenario.last_pass + std::max(upper, 1 - lower) * scenario.full_price;
}

Lookahead::Price Lookahead::price(Size n) const {
  const double x = position(n);
  const double here = progress(x);
  const double overrun_price = timed_ ? full_price_ : seconds_at(x);
  const Size above_low = reach(problem_, low_);
  const Size above_n = reach(problem_, n);
  const Size below_n = reach_back(problem_, n);
  const Size below_high = high_ ? reach_back(problem_, *high_) : kLargestSize;
  const bool pass_ends = high_ ? *high_ <= above_n : n == problem_.sizes.last();
  const bool overrun_ends = n <= above_low;
  const double refund = tuning_.uses(Rule::refund_overrun) ? tuning_.price.overrun_refund : 0;

  Price price;
  Moments passed;
  Moments overran;
  for (const Scenario& scenario : scenarios_) {
    const double pass = scenario.chance * belief_.chance_to_fit(x, scenario.x);
    const double overrun = scenario.chance - pass;
    if (pass > 0) {
      price.now += pass * pass_price(here, scenario);
      if (!pass_ends) price.later += pass * ends_missing(scenario, above_n, below_high);
      passed.add(scenario.offset, pass);
    }
    if (overrun > 0) {
      price.now += overrun * overrun_price;
      if (!overrun_ends) price.later -= overrun * overrun_price * refund;
      if (!overrun_ends) price.later += overrun * ends_missing(scenario, above_low, below_n);
      overran.add(scenario.offset, overrun);
    }
  }
  if (!pass_ends) {
    const double left =
        (passed.mean() - (x - position(low_))) / std::max(doubt_.mean(), tuning_.guards.tiny);
    const double learned =
        doubt_.spread() * std::pow(std::clamp(left, 0.0, 1.0), tuning_.price.learning);
    const double noise = tuning_.price.noise_floor * belief_.jitter();
    price.later += passed.chance() * waste(std::min(passed.spread(), std::hypot(learned, noise)));
  }
  if (!overrun_ends) {
    price.later += overran.chance() * tuning_.price.waste_after_overrun * waste(overran.spread());
  }
  return price;
}

std::set<Size> Lookahead::candidates() const {
  const Sizes& sizes = problem_.sizes;
  const Size least =
      high_ ? std::min(reach(problem_, low_), sizes.round_down(*high_ - 1)) : reach(problem_, low_);
  Size most = high_ ? reach_back(problem_, *high_) : sizes.last();
  if (tuning_.uses(Rule::longest_jump)) {
    most = std::min(most, sizes.round_down(times(low_, tuning_.longest_jump)));
  }
  most = std::max(least, most);

  std::set<Size> chosen{least, most};
  const auto consider = [&](double x) {
    chosen.insert(std::clamp(sizes.round_down(size_at(x)), least, most));
  };
  for (const double chance : tuning_.work.quantiles) consider(belief_.quantile(chance));
  const double median = belief_.quantile(0.5);
  consider(median - width_ / 2);
  const int rungs = tuning_.work.rungs;
  const double span = std::min(median, position(most)) - position(low_);
  for (int rung = 1; rung < rungs; ++rung) consider(position(low_) + span * rung / rungs);
  return chosen;
}

bool Lookahead::is_on_ladder(Size n, const Price& expected) const {
  const Tuning::Ladder& ladder = tuning_.ladder;
  if (expected.now <= std::max(ladder.step * low_price_, ladder.trifle * full_price_)) return true;
  return tuning_.uses(Rule::free_rung) && !high_ &&
         static_cast<double>(low_) >= ladder.many_sizes &&
         seconds_at(position(n)) < ladder.least_rung * low_price_;
}

// Whether the rest of the search, at this price, costs little more than the proof itself.
bool Lookahead::wastes_little(double total) const {
  double proof_price = 0;
  for (const Scenario& scenario : scenarios_) {
    proof_price += scenario.chance * (scenario.last_pass + scenario.full_price);
  }
  return total - proof_price < tuning_.ladder.sure_enough * full_price_;
}

Size Lookahead::choose() const {
  const std::set<Size> sizes = candidates();
  const double share = tuning_.uses(Rule::least_progress) ? tuning_.ladder.least_progress : 0;
  const Size far_enough = size_at(std::lerp(position(low_), belief_.quantile(0.5), share));
  const Size worthwhile = std::min(*sizes.rbegin(), problem_.sizes.round_down(far_enough));

  Size best = 0;
  Size highest_rung = *sizes.begin();
  double least_total = HUGE_VAL;
  for (const Size n : sizes) {
    const Price expected = price(n);
    if (is_on_ladder(n, expected)) highest_rung = n;
    if (n >= worthwhile && (best == 0 || expected.total() < least_total)) {
      best = n;
      least_total = expected.total();
    }
  }
  const bool skip = tuning_.uses(Rule::skip_ladder) && wastes_little(least_total);
  return tuning_.uses(Rule::ladder) && !skip ? std::min(best, highest_rung) : best;
}

}  // namespace

Size cheapest_next(const Knowledge& known, std::optional<Size> ceiling) {
  return Lookahead(known, ceiling).choose();
}

}  // namespace howbig::planner
