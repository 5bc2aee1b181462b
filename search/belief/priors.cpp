#include "belief/priors.hpp"

#include <algorithm>
#include <span>

namespace howbig::planner {
namespace {

class Candidates {
 public:
  Candidates(const Readings& readings, const std::optional<Reading>& first, const Tuning& tuning)
      : readings_(readings),
        first_(first),
        tuning_(tuning),
        priors_(tuning.priors),
        x_(first ? first->x : readings.flat.back().x) {}

  void add_laws() {
    // An exponential's degree is the number of e-folds that it has grown since size 0.
    const double n = std::exp(x_);
    const double folds = std::min(priors_.exponential_rate * (n + 1), priors_.exponential_folds);
    // One that has not shown itself by a large size is unlikely.
    const double against_bends = std::log1p(n / priors_.exponential_sizes);
    const double against_degrees =
        readings_.like_a_batch ? tuning_.batch.against_steep : priors_.against_degrees;
    const double spread =
        readings_.like_a_batch ? priors_.textures.front().drift : priors_.degree_spread;
    for (const double bend : kTuning.laws.bends) {
      if (readings_.like_a_batch && bend > 0) break;
      const Axis axis{bend, readings_.top().x};
      for (const double degree : kTuning.laws.degrees) {
        const double slope = degree * std::pow(folds, bend) / axis.steepness(x_);
        Explanation law = begin(axis, slope, spread);
        law.weight *= std::exp(-against_bends * bend - against_degrees * std::log(degree));
        add_textures(law, 1);
        if (!first_) add_if_all_work(law);
      }
      if (first_) add_without_start_up(axis, std::exp(-against_bends * bend));
    }
    share_out(0, 1);
  }

  // The hint's curve: raised and tilted a little, or a lot.
  void add_kin(const Hint& hint) {
    const Tuning::Hints& tuning = tuning_.hints;
    const double along = hint.axis.along(x_);
    const std::size_t before = all_.size();
    double odds = 0;
    for (const double spread : tuning.spreads) {
      Explanation kin = begin(hint.axis, 1, tuning.tilt * spread);
      kin.least_slope = tuning_.trend.least_degree;
      kin.noise = priors_.noises.back();
      double apart = kin.level() - along;
      const double doubt = first_ ? kin.variance_of(first_->value) : square(kin.noise);
      if (!first_) {
        // Only start-up can be compared so far, and work may differ by another factor than that.
        const double then = hint.start_up + std::exp(along);
        apart = std::log(readings_.top().value / then);
        kin.start_up = hint.start_up * std::exp(apart);
        kin.state[0] = along + apart;
        kin.covariance(0, 0) = square(spread * hint.start_up / then);
      }
      const double allowed = std::sqrt(square(spread) + doubt);
      kin.weight *= std::exp(t_log_density(apart / allowed)) / allowed;
      odds += kin.weight;
      add_textures(kin, tuning.unshared);
    }
    share_out(before, odds * tuning.odds * (hint.same_program ? kTuning.retrace.odds : 1));
  }

  std::vector<Explanation> take() { return std::move(all_); }

 private:
  Explanation begin(const Axis& axis, double slope, double spread) const {
    Explanation fit{.axis = axis,
                    .start_up = readings_.floor,
                    .resolution = readings_.visible / 2,
                    .least_slope = tuning_.trend.least_degree / axis.steepness(x_),
                    .weight = 1,
                    .at = axis.along(x_),
                    .state = {std::log(readings_.visible) - priors_.hidden_folds, slope}};
    if (first_) {
      fit_start_up(fit, spread);
      fit.state[0] = fit.level_of(first_->value);
    } else {
      fit.covariance(0, 0) = 1;
    }
    fit.covariance(1, 1) = square(spread * fit.state[1]);
    return fit;
  }

  // A law says how much of the flat readings was work already, and the rest is start-up. If that
  // is more work than they could hide, the law is made steeper, and less likely.
  void fit_start_up(Explanation& fit, double spread) const {
    const std::vector<Reading>& flat = readings_.flat;
    const auto run_from = [&](const Reading& reading) {
      return fit.at - fit.axis.along(reading.x);
    };
    const double rise = flat.size() == 1 ? first_->value / readings_.floor
                                         : (first_->value - readings_.floor) / readings_.visible;
    if (const double least = std::log(rise) / run_from(flat.back()); least > fit.state[1]) {
      fit.weight = std::exp(t_log_density(std::log(least / fit.state[1]) / spread));
      fit.state[1] = least;
    }
    const double share = std::exp(-fit.state[1] * run_from(flat[(flat.size() - 1) / 2]));
    fit.start_up = std::max((readings_.floor - share * first_->value) / (1 - share), 0.0);
  }

  // Sizes that lie close together are flat under any law, and may have no start-up at all.
  void add_if_all_work(Explanation law) {
    const double folds = law.slope() * (law.at - law.axis.along(readings_.flat.front().x));
    if (folds * readings_.floor > 2 * readings_.visible) return;
    law.start_up = 0;
    law.state[0] = std::log(readings_.top().value);
    law.covariance(0, 0) = 0;
    add_textures(law, 1);
  }

  // A slow exponential is flat at first by itself. The readings then give its rate.
  void add_without_start_up(const Axis& axis, double weight) {
    const Reading& smallest = readings_.flat.front();
    const double rise = std::log(first_->value / smallest.value);
    if (!(rise > 0)) return;
    Explanation law = begin(axis, 1, 1);
    law.start_up = 0;
    law.least_slope = tuning_.trend.least_degree;
    law.weight = weight * priors_.no_start_up;
    law.state = {std::log(first_->value), rise / (law.at - axis.along(smallest.x))};
    law.covariance(1, 1) = square(priors_.degree_spread * law.state[1]);
    add_textures(law, 1);
  }

  void add_textures(const Explanation& law, double scale) {
    const double noise_scale = readings_.varies_between_runs ? 1 : priors_.counting_noise;
    for (const Texture& texture : priors_.textures) {
      for (const double noise : priors_.noises) {
        Explanation& fit = all_.emplace_back(law);
        fit.texture = {scale * texture.drift, scale * texture.steps};
        fit.noise = noise_scale * noise;
        if (readings_.like_a_batch && &texture == &priors_.textures.front()) {
          fit.weight *= tuning_.batch.exact_batch;
        }
        fit.covariance(0, 0) += first_ ? fit.variance_of(first_->value) : square(fit.noise);
        fit.covariance(1, 1) += square(fit.texture.drift * fit.state[1]);
      }
    }
  }

  // Scales the weights from `from` on, so that they add up to `share`.
  void share_out(std::size_t from, double share) {
    double total = 0;
    for (const Explanation& fit : std::span(all_).subspan(from)) total += fit.weight;
    for (Explanation& fit : std::span(all_).subspan(from)) fit.weight *= share / total;
  }

  const Readings& readings_;
  const std::optional<Reading>& first_;
  const Tuning& tuning_;
  const Tuning::Priors& priors_;
  double x_;
  std::vector<Explanation> all_;
};

}  // namespace

std::vector<Explanation> candidates(const Readings& readings, const std::optional<Reading>& first,
                                    const std::optional<Hint>& hint, const Tuning& tuning) {
  Candidates all(readings, first, tuning);
  all.add_laws();
  if (hint) all.add_kin(*hint);
  return all.take();
}

}  // namespace howbig::planner
