#include "plan/spread.hpp"

#include <algorithm>
#include <map>

#include "plan/jumps.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

using Column = Eigen::ArrayXd;  // A figure for each future. Times are in its runs at the bound.

// What running one size would come to.
struct Prospect {
  Size n;
  Column passes_at;    // From now. Infinite where it does not pass,
  Column overruns_at;  // and where it does.
  Column climb;        // What the jumps from its pass to the bound would take,
  Column round_price;  // each further round,
  Column rounds;       // and how many the doubt that it leaves would need.
  double price = 0;    // In machine time.
};

// The sizes worth considering, each with the seconds that it has run already. None is timid: a
// small step ends soon, and would be taken again and again.
class Field {
 public:
  Field(const Knowledge& known, const Belief& belief, const Team& team)
      : problem_(known.problem),
        bracket_(known.evidence.bracket()),
        most_(std::min(short_of_wrap(known, belief.limited_by(), furthest(known, belief)),
                       bracket_.high ? *bracket_.high - 1 : kLargestSize)) {
    const Tuning& tuning = known.tuning;
    const double top = std::min(belief.quantile(0.5), position(most_));
    const double bottom = std::lerp(position(bracket_.low), top, tuning.team.least_share);
    least_ = std::min(size_at(bottom), bracket_.inside(problem_, size_at(top)));
    for (int rung = 0; rung <= tuning.work.rungs; ++rung) {
      enter_near(std::lerp(bottom, top, 1.0 * rung / tuning.work.rungs));
    }
    const int count = std::min(team.workers, tuning.work.most_planned) + 2;
    for (int i = 0; i < count; ++i) enter_near(belief.quantile((i + 0.5) / count));
    enter_around(problem_.sizes.round_down(size_at(top)), count / 2);
    enter_around(bracket_.low, count - 2);
    if (bracket_.high) enter_around(*bracket_.high, count - 2);
    for (const auto& [n, seconds] : team.running) {
      if (!known.evidence.is_open(n) || !problem_.sizes.contains(n)) continue;
      sizes_[n] = std::max({sizes_[n], seconds, tuning.guards.tiny});
      enter_around(n, 1);
    }
  }

  const std::map<Size, double>& sizes() const { return sizes_; }

 private:
  void enter(Size n) {
    if (n > bracket_.low && n >= least_ && n <= most_) sizes_.emplace(n, 0);
  }

  void enter_near(double x) { enter(bracket_.inside(problem_, std::min(size_at(x), most_))); }

  // So many neighbours on each side, each a proof's width from the last.
  void enter_around(Size n, int count) {
    enter(n);
    for (Size up = n, down = n; count > 0; --count) {
      enter(up = reach(problem_, up));
      enter(down = reach_back(problem_, down));
    }
  }

  const Problem& problem_;
  Bracket bracket_;
  Size most_;
  Size least_ = 0;
  std::map<Size, double> sizes_;
};

class Outlook {
 public:
  Outlook(const Knowledge& known, Belief& belief, const Team& team)
      : problem_(known.problem),
        tuning_(known.tuning.team),
        longest_jump_(std::log(known.tuning.longest_jump)),
        futures_(belief.futures()),
        weights_(each([](const Future& future) { return future.weight; })),
        bracket_(known.evidence.bracket()),
        workers_(team.workers),
        width_(std::max({problem_.tolerance, known.tuning.work.finest_tolerance,
                         std::exp(-belief.quantile(0.5))})),
        doubt_(belief.quantile(0.75) - belief.quantile(0.25)),
        distance_(std::max(belief.quantile(0.5) - position(bracket_.low), 0.0) + doubt_ + width_),
        check_alone_(team.shares_machine && is_duration(belief.limited_by()) ? 1 : 0) {
    const Field field(known, belief, team);
    for (const auto& [n, seconds] : field.sizes()) prospects_.push_back(foresee(n, seconds));
    weights_ /= weights_.sum();
    for (Prospect& prospect : prospects_) {
      prospect.price = tuning_.machine * mean(prospect.passes_at.min(prospect.overruns_at));
    }
  }

  const std::vector<Prospect>& prospects() const { return prospects_; }
  double mean(const Column& figures) const { return (weights_ * figures).sum(); }
  Column never() const { return Column::Constant(std::ssize(futures_), HUGE_VAL); }
  bool are_neighbours(const Prospect& lower, const Prospect& upper) const {
    return lower.n < upper.n && upper.n <= reach(problem_, lower.n);
  }

  /// The wait, if the search goes on from these two sizes' results.
  Column wait(const Prospect& one, const Prospect& other) const {
    if (one.n == other.n) return never();
    const auto& [lower, upper] =
        std::minmax(one, other, [](auto& a, auto& b) { return a.n < b.n; });
    const Column ended = lower.passes_at.max(upper.overruns_at);
    if (are_neighbours(lower, upper)) return ended + check_alone_;
    const double gap = rounds_for(position(upper.n) - position(lower.n) - width_);
    return ended + (1 + check_alone_) + lower.climb + lower.round_price * lower.rounds.min(gap);
  }

  /// And if from this one's, and what is known already.
  Column wait(const Prospect& only) const { return wait(low_, only).min(wait(only, high_)); }

 private:
  Column each(const auto& figure) const {
    Column column(std::ssize(futures_));
    std::ranges::transform(futures_, column.begin(), figure);
    return column;
  }

  double rounds_for(double doubt) const {
    return std::log1p(std::pow(std::max(doubt, 0.0) / (width_ * workers_), tuning_.power)) /
           std::pow(workers_, tuning_.economy);
  }

  Prospect after_a_pass(Size n) const {
    const double x = position(n);
    const auto price = [](const Future& future, double at) {
      return future.price(future.curve.level(at));
    };
    const auto climb = [&](const Future& future) {
      double total = 0;
      const int jumps = static_cast<int>((future.bound - x) / longest_jump_);
      if (jumps > 0) {
        total = price(future, future.bound - longest_jump_) + (jumps - 1) * price(future, x);
      }
      return total;
    };
    const auto rounds = [&](const Future& future) {
      const double left = doubt_ * tuning_.doubt * std::abs(future.bound - x) / distance_;
      return rounds_for(left + tuning_.noises * future.jitter);
    };
    return {n,
            never(),
            never(),
            each(climb),
            each([&](const Future& future) {
              return tuning_.round * (1 + std::min(1.0, price(future, x)));
            }),
            each(rounds)};
  }

  Prospect known_end(Size n, bool fits) const {
    Prospect end = after_a_pass(n);
    (fits ? end.passes_at : end.overruns_at) = 0;
    return end;
  }

  // A run that is still going is a censored measurement: futures in which it would have ended by
  // now count for less.
  Prospect foresee(Size n, double seconds) {
    Prospect prospect = after_a_pass(n);
    for (Eigen::Index i = 0; i < weights_.size(); ++i) {
      const Future& future = futures_[static_cast<std::size_t>(i)];
      const Future::Run run = future.run(position(n), future.luck.of_size(n));
      const double spent = seconds / future.tariff.at_bound;
      if (spent > 0 && run.fits) {
        weights_[i] *= t_below(std::log(run.price / spent) / tuning_.lateness);
      }
      (run.fits ? prospect.passes_at : prospect.overruns_at)[i] =
          spent > 0 ? std::max(run.price - spent, tuning_.overdue * spent)
                    : run.price + tuning_.restart;
    }
    return prospect;
  }

  const Problem& problem_;
  const Tuning::Teams& tuning_;
  double longest_jump_;
  std::span<const Future> futures_;
  Column weights_;
  Bracket bracket_;
  double workers_;
  double width_;
  double doubt_;
  double distance_;
  double check_alone_;
  Prospect low_ = known_end(bracket_.low, true);
  Prospect high_ = known_end(bracket_.high.value_or(kLargestSize), false);
  std::vector<Prospect> prospects_;
};

// The sizes taken so far, and what each other one would make of the wait.
class Pick {
 public:
  explicit Pick(const Outlook& outlook) : outlook_(&outlook), wait_(outlook.never()) {
    for (const Prospect& prospect : outlook.prospects()) with_.push_back(outlook.wait(prospect));
  }

  const std::vector<Size>& sizes() const { return sizes_; }
  double cost() const { return outlook_->mean(wait_) + price_; }

  void take(std::size_t i) {
    const auto& all = outlook_->prospects();
    sizes_.push_back(all[i].n);
    price_ += all[i].price;
    wait_ = wait_.min(with_[i]);
    for (std::size_t j = 0; j < all.size(); ++j) {
      with_[j] = with_[j].min(wait_).min(outlook_->wait(all[i], all[j]));
    }
  }

  /// Takes the size or the two neighbours that gain most for each worker, if any gain.
  bool extend(bool by_one, bool by_two) {
    const auto& all = outlook_->prospects();
    // Any start is better than none.
    const double now = sizes_.empty() ? kTuning.guards.most_folds : outlook_->mean(wait_);
    std::vector<std::size_t> best;
    double most = sizes_.empty() ? -HUGE_VAL : 0;
    const auto consider = [&](std::vector<std::size_t> more, const Column& wait) {
      double gain = now - outlook_->mean(wait);
      for (const std::size_t i : more) gain -= all[i].price;
      gain /= static_cast<double>(more.size());
      if (gain > most) std::tie(most, best) = std::pair(gain, std::move(more));
    };
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (by_one) consider({i}, with_[i]);
      for (std::size_t j = i + 1;
           by_two && j < all.size() && outlook_->are_neighbours(all[i], all[j]); ++j) {
        consider({i, j}, with_[i].min(with_[j]).min(outlook_->wait(all[i], all[j])));
      }
    }
    for (const std::size_t i : best) take(i);
    return !best.empty();
  }

  void fill(int workers) {
    while (std::ssize(sizes_) < workers &&
           extend(true, !sizes_.empty() && std::ssize(sizes_) + 1 < workers)) {
    }
  }

 private:
  const Outlook* outlook_;
  std::vector<Size> sizes_;
  double price_ = 0;
  Column wait_;
  std::vector<Column> with_;
};

}  // namespace

std::vector<Size> spread(const Knowledge& known, Belief& belief, const Team& team, int workers) {
  const Outlook outlook(known, belief, team);
  workers = std::min(workers, known.tuning.work.most_planned);
  Pick pick(outlook);
  // Greed would not begin with a pair, which may be best with few workers.
  Pick paired = pick;
  pick.fill(workers);
  if (workers < 2 || !paired.extend(false, true)) return pick.sizes();
  paired.fill(workers);
  return (paired.cost() < pick.cost() ? paired : pick).sizes();
}

}  // namespace howbig::planner
