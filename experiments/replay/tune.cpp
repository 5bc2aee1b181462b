// Fits the planner's constants, and reports on programs that it has not seen.
//
// A search's cost is a step function of the constants, and mostly luck. So the slope is estimated
// by simultaneous perturbation (Spall, 1992): each of many searches is played twice, with every
// constant nudged one way or the other by a coin, and then the opposite way.
#include <charconv>
#include <cmath>
#include <cstdio>
#include <span>
#include <stdexcept>
#include <valarray>

#include <fmt/format.h>

#include "dice.hpp"
#include "in_parallel.hpp"
#include "scores.hpp"
#include "teams.hpp"

namespace howbig::replay {
namespace {

using planner::Tuning;
/// For each constant, the change in its logarithm, or in that of its odds if it is a share.
using Turns = std::valarray<double>;

constexpr std::size_t kSearchesEachRound = 100;
constexpr double kNudge = 0.3;
constexpr double kStep = 0.15;       // Times the slope. It shrinks from round to round.
constexpr double kPullBack = 0.003;  // Keeps a constant that does not matter where it was.

struct Knob {
  std::string name;
  double* value;
  bool is_share = false;

  void turn(double by) const {
    const double times = *value * std::exp(by);
    *value = is_share ? times / (times + 1 - *value) : times;
  }
};

// The constants of one worker are fitted first, and those of a team on top of them.
enum class Aim { cost, wait };

std::vector<Knob> knobs_of(Tuning& tuning, Aim aim) {
#define AMOUNT(name) {#name, &tuning.name}
#define SHARE(name) {#name, &tuning.name, true}
  // clang-format off
  std::vector<Knob> knobs{
      AMOUNT(priors.textures.at(0).drift), AMOUNT(priors.textures.at(0).steps),
      AMOUNT(priors.textures.at(1).drift), AMOUNT(priors.textures.at(1).steps),
      AMOUNT(priors.textures.at(2).drift), AMOUNT(priors.textures.at(2).steps),
      AMOUNT(priors.textures.at(3).drift), AMOUNT(priors.textures.at(3).steps),
      AMOUNT(priors.noises.at(0)), AMOUNT(priors.noises.at(1)),
      AMOUNT(priors.counting_noise), AMOUNT(priors.against_degrees),
      AMOUNT(priors.degree_spread), AMOUNT(priors.exponential_rate),
      AMOUNT(priors.exponential_folds), AMOUNT(priors.exponential_sizes),
      AMOUNT(priors.hidden_folds), AMOUNT(priors.no_start_up),
      AMOUNT(trend.visible), AMOUNT(trend.visible_of_limit), AMOUNT(trend.forgetting),
      AMOUNT(trend.least_degree),
      AMOUNT(hints.spreads.at(0)), AMOUNT(hints.spreads.at(1)),
      AMOUNT(hints.tilt), AMOUNT(hints.unshared), AMOUNT(hints.odds),
      AMOUNT(batch.against_steep), AMOUNT(batch.exact_batch),
      AMOUNT(belief.cliff_chance), AMOUNT(belief.roughness), AMOUNT(belief.guess_spread),
      AMOUNT(belief.wild_guess),
      AMOUNT(lookahead.trust), AMOUNT(lookahead.overhead), SHARE(lookahead.trifle),
      SHARE(lookahead.least_progress), AMOUNT(lookahead.flat_size),
      SHARE(script.cheap), SHARE(script.approach),
      AMOUNT(team.trust), AMOUNT(team.machine), SHARE(team.least_share), AMOUNT(team.doubt),
      AMOUNT(team.noises), AMOUNT(team.power), AMOUNT(team.economy),
      AMOUNT(team.round), AMOUNT(team.lateness), AMOUNT(team.refutes), AMOUNT(team.overdue),
      AMOUNT(team.restart),
  };
  // clang-format on
  if (knobs.size() * sizeof(double) != sizeof tuning.priors + sizeof tuning.trend +
                                           sizeof tuning.hints + sizeof tuning.batch +
                                           sizeof tuning.belief + sizeof tuning.lookahead +
                                           sizeof tuning.script + sizeof tuning.team) {
    throw std::logic_error("a constant of search/tuning.hpp is missing from knobs_of()");
  }
  std::erase_if(knobs, [&](const Knob& knob) {
    return knob.name.starts_with("team.") != (aim == Aim::wait);
  });
  return knobs;
}

Tuning turned(const Turns& turns, Aim aim) {
  Tuning tuning;
  const std::vector<Knob> knobs = knobs_of(tuning, aim);
  for (std::size_t i = 0; i < knobs.size(); ++i) knobs[i].turn(turns[i]);
  return tuning;
}

// Each pool of cases is drawn from as often as any other.
class Practice {
 public:
  Practice(Aim aim, std::span<char*> files) : aim(aim) {
    // These seeds are not those of the published figures.
    const std::vector<int> seeds{11, 12, 13, 14, 15, 16, 17, 18};
    const Cases all = suite(seeds);
    pools_.push_back(only(all, [](const Case& c) { return c.source == Source::smooth; }));
    pools_.push_back(only(all, [](const Case& c) {
      return c.source == Source::measured || c.source == Source::awkward;
    }));
    for (const char* file : files) pools_.push_back(recorded(file, 0));
    batches_ = batches(seeds);
  }

  /// Most searches are plain. Some have hints or a guess, and a few are of a batch size.
  std::pair<Case, Problem> draw(Dice& dice) const {
    const double kind = dice.between(0, 1);
    Case c = dice.one_of(kind < 0.07 ? batches_ : dice.one_of(pools_));
    c.name += std::to_string(kind);  // Fresh noise.
    if (kind < 0.7) return {c, c.problem()};
    if (kind < 0.76) return {c, with_guess(c, dice.one_of(std::array{0.5, 0.9, 1.0, 1.1, 100.0}))};
    using enum Relation;
    const Relation relation =
        dice.one_of(std::array{rebuild, rebuild, rival, rival, third_of_budget, unrelated});
    return {c, with_hints(c, relative(relation, c, pools_[1]))};
  }

  const Aim aim;

 private:
  std::vector<Cases> pools_;
  Cases batches_;
};

// Besides cost, it counts each probe a little, and the dearest searches more.
double loss(const Case& c, const Problem& problem, Tuning tuning, int workers) {
  tuning.first_heat /= 2;  // More rounds teach more than better ones.
  if (workers > 1) {
    const auto [played, machine] = play_together(c, planned_together(tuning), problem, workers);
    return std::log(played.cost) + 0.08 * std::log(machine) +
           0.0005 * static_cast<double>(played.trials.size());
  }
  const Played played = play(c, planned(tuning), problem);
  return std::log(played.cost) + 0.0015 * static_cast<double>(played.trials.size()) +
         0.05 * std::max(0.0, played.cost - 3);
}

Turns slope_at(const Turns& turns, const Practice& practice, int round) {
  const auto slopes = in_parallel(kSearchesEachRound, [&](std::size_t i) -> Turns {
    Dice dice(fmt::format("{}/{}", round, i));
    const auto [c, problem] = practice.draw(dice);
    Turns nudges(turns.size());
    for (double& nudge : nudges) nudge = dice.one_of(std::array{-kNudge, kNudge});
    const int workers = practice.aim == Aim::wait ? dice.one_of(kTeamSizes) : 1;
    const auto loss_at = [&](const Turns& at) {
      return loss(c, problem, turned(at, practice.aim), workers);
    };
    return (loss_at(turns + nudges) - loss_at(turns - nudges)) / (2.0 * nudges);
  });
  Turns sum(turns.size());
  for (const Turns& slope : slopes) sum += slope;
  return sum / static_cast<double>(kSearchesEachRound);
}

// The mean of the later rounds has less luck in it than the last.
Turns fit(const Practice& practice, std::size_t count, int rounds) {
  Turns turns(count);
  Turns sum(count);
  const int settled = rounds / 2;
  for (int round = 0; round < rounds; ++round) {
    const double step = kStep * (1.2 - static_cast<double>(round) / rounds);
    turns -= step * (slope_at(turns, practice, round) + kPullBack * turns);
    if (round >= settled) sum += turns;
    if (round % 100 == 0) fmt::print(stderr, "round {} of {}\n", round, rounds);
  }
  return sum / static_cast<double>(rounds - settled);
}

double figure(const Cases& cases, const Tuning& tuning, Aim aim) {
  if (aim == Aim::cost) return score(unaided(cases, planned(tuning))).cost;
  const auto one = [&](std::size_t i) {
    const int workers = kTeamSizes.at(i % kTeamSizes.size());
    return play_together(cases[i], planned_together(tuning), cases[i].problem(), workers).played;
  };
  return score(in_parallel(cases.size(), one)).cost;
}

void tune(Aim aim, int rounds, std::span<char*> files) {
  Tuning before;
  const std::vector<Knob> old_knobs = knobs_of(before, aim);
  Tuning after = turned(fit(Practice(aim, files), old_knobs.size(), rounds), aim);
  const std::vector<Knob> new_knobs = knobs_of(after, aim);

  fmt::print("| constant | now | fitted |\n| --- | --- | --- |\n");
  for (std::size_t i = 0; i < old_knobs.size(); ++i) {
    const std::string now = fmt::format("{:.2g}", *old_knobs[i].value);
    const std::string fitted = fmt::format("{:.2g}", *new_knobs[i].value);
    if (now != fitted) fmt::print("| {} | {} | {} |\n", old_knobs[i].name, now, fitted);
  }
  fmt::print("\n| curves | cost now | fitted |\n| --- | --- | --- |\n");
  const Cases all = suite({21, 22, 23, 24});
  for (const bool unseen : {false, true}) {
    const Cases cases =
        only(all, [&](const Case& c) { return (c.source == Source::held_out) == unseen; });
    fmt::print("| {} ({}) | {:.3f} | {:.3f} |\n", unseen ? "held out" : "fitted on", cases.size(),
               figure(cases, before, aim), figure(cases, after, aim));
  }
}

}  // namespace
}  // namespace howbig::replay

int main(int argc, char** argv) try {
  using howbig::replay::Aim;
  const Aim aim = argc > 1 && argv[1] == std::string_view("team") ? Aim::wait : Aim::cost;
  const std::span<char*> words(argv + (aim == Aim::wait ? 2 : 1), argv + argc);
  const std::string_view text = words.empty() ? "1000" : words.front();
  const char* end = text.data() + text.size();
  int rounds = 0;
  if (std::from_chars(text.data(), end, rounds).ptr != end || rounds < 1) {
    std::fputs("usage: scripts/replay tune [team] [ROUNDS [CURVES.json...]]\n", stderr);
    return 2;
  }
  howbig::replay::tune(aim, rounds, words.subspan(words.empty() ? 0 : 1));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 1;
}
