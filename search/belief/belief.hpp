// What may lie above the largest pass: every limit's trend, cut off by the overruns, as a sample
// of whole curves.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "belief/future.hpp"
#include "belief/knowledge.hpp"

namespace howbig::planner {

class Belief {
 public:
  /// Needs a size that fits, and `known` to outlive it. `trust` scales the trends' errors.
  explicit Belief(const Knowledge& known, double trust = 1);

  /// Nothing that could run out was measured. Then there is no more to ask.
  bool empty() const { return limits_.empty(); }
  /// Draws more if it must, which voids the earlier spans.
  std::span<const Future> futures(std::size_t count = kTuning.work.futures);
  /// Of the bound's position, among the futures drawn so far.
  double quantile(double chance) const;
  /// The resource that ran out, or is expected to run out first.
  const std::string& limited_by() const;

 private:
  // One explanation's share of the belief or, without a reach, that of the cliffs that it misses.
  struct Source {
    const Explanation* fit;
    std::optional<Reach> reach;
    double from, to;  // Its chances of a bound below the two ends of what is still possible.
    double jitter;
    double cumulative;  // The weight of all sources up to this one.
  };
  struct Limit {
    const std::string* resource;
    double amount;
    std::vector<Source> sources;
  };
  struct Draw {
    const Limit* limit;
    const Source* source;
    double bound;
    double error;  // In the source's standard deviations.
  };

  std::vector<Source> sources_of(const Trend& trend, double amount, double trust) const;
  Draw draw(const Limit& limit, Luck::Pick pick) const;
  double likelihood(const Draw& drawn) const;
  Tariff tariff(const Draw& drawn, const Curve& curve, double luck) const;
  Future future(const Luck& luck) const;

  const Knowledge& known_;
  const Trend& time_;
  double time_degree_;
  double low_;
  std::vector<double> overruns_;  // Their positions, ascending.
  std::vector<Limit> limits_;
  std::vector<Future> futures_;
  std::vector<std::pair<double, double>> places_;  // Each future's bound and weight, ascending.
};

}  // namespace howbig::planner
