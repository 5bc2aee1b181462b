#include "lookahead.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "belief.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

// Doubt about the bound costs probes. With a spread of s proof widths, about
// kWaste * log(1 + (kWasteOnset * s)^2) full-price runs land too far away to be part of the proof.
// Doubt left by an overrun costs more, since the overrun measured nothing; against that, an overrun
// has a chance of being the proof's upper end after all, which the sums below miss.
constexpr double kWaste = 0.68;
constexpr double kWasteOnset = 1.7;
constexpr double kWasteAfterOverrun = 1.6;
constexpr double kOverrunRefund = 0.25;

// A pass shrinks the doubt by this power of the share of the distance that it leaves, but never
// below this many times the run-to-run noise.
constexpr double kLearning = 0.9;
constexpr double kNoiseFloor = 0.44;

// Those estimates are rough, and a probe that risks nothing and gains nothing can look best by
// them. So a probe covers at least this share of the way to the likely bound.
constexpr double kLeastProgress = 0.43;

// Looking one probe ahead overlooks that many cheap probes beat one bold one. So a probe may be
// expected to cost only so many times the last, or else a trifling share of a run at the bound.
constexpr double kLadderStep = 6.4;
constexpr double kTrifle = 0.005;
// Past the first sizes, a step that is expected to add less than this is taken however risky it
// looks. Noise in start-up would otherwise have the search creep.
constexpr Size kManySizes = 100;
constexpr double kLeastRung = 1.1;
// The ladder is skipped when the bold probe is expected to waste less than this share of a run.
constexpr double kSureEnough = 0.09;

// The lookahead overrates what doubt costs, as it cannot see the probes after the next, so it plans
// with the trends' errors scaled down. Each overrun that has not been explained scales them up.
constexpr double kCaution = 0.18;
constexpr double kCautionAfterOverrun = 1.4;

double caution(const Evidence& evidence) {
  const auto overruns =
      std::distance(evidence.by_size.upper_bound(*evidence.largest), evidence.by_size.end());
  return kCaution *
         std::pow(kCautionAfterOverrun, static_cast<double>(std::min<std::ptrdiff_t>(overruns, 4)));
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
  Lookahead(const Problem& problem, const Evidence& evidence, std::optional<Size> ceiling);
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

  const Problem& problem_;
  Size low_;
  std::optional<Size> high_;
  Belief belief_;
  Trend time_;
  double time_limit_;
  double setup_;
  double low_price_;
  double low_progress_ = 0;
  double full_price_ = 0;
  double width_ = 0;
  Moments doubt_;
  std::vector<Scenario> scenarios_;
};

Lookahead::Lookahead(const Problem& problem, const Evidence& evidence, std::optional<Size> ceiling)
    : problem_(problem),
      low_(*evidence.largest),
      high_(ceiling),
      belief_(problem, evidence, ceiling, caution(evidence)),
      time_(evidence, "time"),
      time_limit_(amount(problem.budget, "time").value_or(HUGE_VAL)),
      setup_(evidence.at(low_).pass->setup_seconds),
      low_price_(seconds_at(position(low_))) {
  low_progress_ = progress(position(low_));
  const double median = belief_.quantile(0.5);
  const Size likely = std::max(low_, problem.sizes.round_down(size_at(median)));
  width_ = std::max(position(reach(problem, likely)) - position(likely), 1e-12);

  const double furthest = belief_.quantile(0.9);
  const double nearest = belief_.quantile(0.04);
  for (const auto& [x, chance] : belief_.places()) {
    const double offset = std::clamp(x, nearest, furthest) - position(low_);
    const double full =
        belief_.limited_by() == "time" ? time_limit_ + setup_ : seconds_at(std::min(x, furthest));
    Scenario scenario{x, chance, offset, progress(x), full, full};
    scenario.last_pass =
        pass_price(progress(position(problem.sizes.round_down(size_at(x)))), scenario);
    scenarios_.push_back(scenario);
    doubt_.add(offset, chance);
    full_price_ += chance * full;
  }
}

// Without timings every run costs the same.
double Lookahead::seconds_at(double x) const {
  if (time_.empty()) return std::min(1.0, time_limit_);
  if (time_.rising_count() == 0 && belief_.limited_by() != "time") x = position(low_);
  return std::min(time_.predict(x), time_limit_) + setup_;
}

// An axis along which log time rises evenly, and which still rises where time is flat.
double Lookahead::progress(double x) const {
  return (time_.empty() ? 0 : std::log(time_.predict(x))) + 0.01 * x;
}

double Lookahead::pass_price(double progress, const Scenario& scenario) const {
  if (progress >= scenario.progress) return scenario.full_price;
  const double share =
      (progress - low_progress_) / std::max(scenario.progress - low_progress_, 1e-12);
  return low_price_ * std::pow(scenario.full_price / low_price_, std::max(share, 0.0));
}

double Lookahead::waste(double spread) const {
  return full_price_ * kWaste * std::log1p(std::pow(kWasteOnset * spread / width_, 2));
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
  const double overrun_price = belief_.limited_by() == "time" ? full_price_ : seconds_at(x);
  const Size above_low = reach(problem_, low_);
  const Size above_n = reach(problem_, n);
  const Size below_n = reach_back(problem_, n);
  const Size below_high = high_ ? reach_back(problem_, *high_) : kLargestSize;
  const bool pass_ends = high_ ? *high_ <= above_n : n == problem_.sizes.last();
  const bool overrun_ends = n <= above_low;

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
      if (!overrun_ends) price.later -= overrun * overrun_price * kOverrunRefund;
      if (!overrun_ends) price.later += overrun * ends_missing(scenario, above_low, below_n);
      overran.add(scenario.offset, overrun);
    }
  }
  if (!pass_ends) {
    const double left = (passed.mean() - (x - position(low_))) / std::max(doubt_.mean(), 1e-12);
    const double learned = doubt_.spread() * std::pow(std::clamp(left, 0.0, 1.0), kLearning);
    const double noise = kNoiseFloor * belief_.jitter();
    price.later += passed.chance() * waste(std::min(passed.spread(), std::hypot(learned, noise)));
  }
  if (!overrun_ends) price.later += overran.chance() * kWasteAfterOverrun * waste(overran.spread());
  return price;
}

std::set<Size> Lookahead::candidates() const {
  const Sizes& sizes = problem_.sizes;
  const Size least =
      high_ ? std::min(reach(problem_, low_), sizes.round_down(*high_ - 1)) : reach(problem_, low_);
  Size most = high_ ? reach_back(problem_, *high_) : sizes.last();
  most = std::max(least, std::min(most, sizes.round_down(times(low_, kLongestJump))));

  std::set<Size> chosen{least, most};
  const auto consider = [&](double x) {
    chosen.insert(std::clamp(sizes.round_down(size_at(x)), least, most));
  };
  for (const double chance : {0.03, 0.1, 0.2, 0.3, 0.4, 0.65}) {
    consider(belief_.quantile(chance));
  }
  const double median = belief_.quantile(0.5);
  consider(median - width_ / 2);
  consider(median);
  constexpr int kRungs = 16;
  const double span = std::min(median, position(most)) - position(low_);
  for (int rung = 1; rung < kRungs; ++rung) consider(position(low_) + span * rung / kRungs);
  return chosen;
}

Size Lookahead::choose() const {
  const double affordable = std::max(kLadderStep * low_price_, kTrifle * full_price_);
  double proof_price = 0;
  for (const Scenario& scenario : scenarios_) {
    proof_price += scenario.chance * (scenario.last_pass + scenario.full_price);
  }
  Size best = 0;
  Size highest_rung = 0;
  double least_total = HUGE_VAL;
  const std::set<Size> sizes = candidates();
  const Size worthwhile =
      std::min(*sizes.rbegin(), problem_.sizes.round_down(size_at(std::lerp(
                                    position(low_), belief_.quantile(0.5), kLeastProgress))));
  for (const Size n : sizes) {
    const Price expected = price(n);
    const bool negligible =
        !high_ && low_ >= kManySizes && seconds_at(position(n)) < kLeastRung * low_price_;
    if (highest_rung == 0 || negligible || expected.now <= affordable) highest_rung = n;
    if (n >= worthwhile && (best == 0 || expected.total() < least_total)) {
      best = n;
      least_total = expected.total();
    }
  }
  const bool sure = least_total - proof_price < kSureEnough * full_price_;
  return sure ? best : std::min(best, highest_rung);
}

}  // namespace

Size cheapest_next(const Problem& problem, const Evidence& evidence, std::optional<Size> ceiling) {
  return Lookahead(problem, evidence, ceiling).choose();
}

}  // namespace howbig::planner
