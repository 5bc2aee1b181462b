// Prints the tables of docs/replay.md, or checks them. scripts/replay says how to call it.
#include <cmath>
#include <cstdio>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "in_parallel.hpp"
#include "random_costs.hpp"
#include "scores.hpp"
#include "teams.hpp"

namespace howbig::replay {
namespace {

// What --check holds the planner to. Lower them with each change that makes searches cheaper.
constexpr double kCommittedCost = 1.94;
constexpr double kCommittedBatchCost = 2.45;
constexpr double kCommittedRebuildCost = 1.63;
constexpr double kCommittedWait = 1.09;
constexpr double kCommittedFrontierCost = 1.3;
constexpr double kMostOvershoot = 4;

const std::vector<int> kSeeds{1, 2, 3};

struct Group {
  const char* name;
  bool (*has)(const Case&);
};
constexpr Group kAll{"all", [](const Case&) { return true; }};
constexpr Group kMeasured{"measured, and fitted on",
                          [](const Case& c) { return c.source == Source::measured; }};
constexpr Group kHeldOut{"measured, and held out",
                         [](const Case& c) { return c.source == Source::held_out; }};
constexpr Group kSmooth{"smooth", [](const Case& c) { return c.source == Source::smooth; }};
constexpr Group kAwkward{"awkward", [](const Case& c) { return c.source == Source::awkward; }};
constexpr Group kTimed{"time", [](const Case& c) { return !c.bytes; }};
constexpr Group kFew{"time, bound below 100",
                     [](const Case& c) { return !c.bytes && c.bound < 100; }};
constexpr Group kMany{"time, bound from 100",
                      [](const Case& c) { return !c.bytes && c.bound >= 100; }};
constexpr Group kByMemory{"memory", [](const Case& c) { return static_cast<bool>(c.bytes); }};

constexpr auto kGuesses = std::to_array<std::pair<const char*, double>>({{"the bound", 1},
                                                                         {"10% low", 0.9},
                                                                         {"10% high", 1.1},
                                                                         {"100 times low", 0.01},
                                                                         {"100 times high", 100}});

constexpr auto kRelations = std::to_array<std::pair<const char*, Relation>>({
    {"another build", Relation::rebuild},
    {"another tool", Relation::rival},
    {"a third of the budget", Relation::third_of_budget},
    {"something unrelated", Relation::unrelated},
});

constexpr auto kQuirks = std::to_array<std::pair<const char*, Quirk>>({
    {"has its CPU time read", Quirk::reads_cpu},
    {"finishes its overruns", Quirk::finishes},
    {"crashes on its smallest sizes", Quirk::invalid_start},
    {"has a cap of its own", Quirk::own_cap},
    {"crashes from some size on", Quirk::crashes},
    {"keeps its size in 32 bits", Quirk::wraps},
});

using Cells = std::vector<std::string>;

void row(const Cells& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void heading(const Cells& cells) {
  fmt::print("\n");
  row(cells);
  row(Cells(cells.size(), "---"));
}

std::string fixed(double value, int digits = 2) { return fmt::format("{:.{}f}", value, digits); }

std::string fraction(Tally tally) { return fmt::format("{} of {}", tally.hits, tally.count); }

Searches within(const Group& group, const Cases& cases, const Searches& searches) {
  Searches kept;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (group.has(cases[i])) kept.push_back(searches[i]);
  }
  return kept;
}

void append(Searches& all, const Searches& more) { all.append_range(more); }

Cases reading_cpu(const Cases& cases) {
  Cases timed = only(cases, kTimed.has);
  for (Case& c : timed) c = with(Quirk::reads_cpu, c);
  return timed;
}

void print_costs(const Cases& cases, const Searcher& howbig, const Searches& plain) {
  const std::array<std::pair<Searcher, Searches>, 3> rivals{
      {{bisection, unaided(cases, bisection)}, {secant, unaided(cases, secant)}, {howbig, plain}}};
  const auto compare = [&](const std::string& label, const auto& cell) {
    Cells cells{label};
    for (const auto& [searcher, searches] : rivals) cells.push_back(cell(searcher, searches));
    row(cells);
  };
  const auto figure = [&](const char* label, double Score::* field, int digits) {
    compare(label, [&](auto&, auto& searches) { return fixed(score(searches).*field, digits); });
  };
  heading({"", "bisection", "secant", "howbig"});
  for (const Group& group :
       {kAll, kMeasured, kHeldOut, kSmooth, kAwkward, kFew, kMany, kByMemory}) {
    compare(
        fmt::format("{} ({})", group.name, only(cases, group.has).size()),
        [&](auto&, auto& searches) { return fixed(score(within(group, cases, searches)).cost); });
  }
  const auto besides = [&](const char* name, const Cases& others) {
    compare(fmt::format("besides: {} ({})", name, others.size()),
            [&](auto& searcher, auto&) { return fixed(score(unaided(others, searcher)).cost); });
  };
  besides("a batch size", batches(kSeeds));
  besides("a table that doubles", doubling_tables(kSeeds));
  figure("95th percentile", &Score::percentile_95, 1);
  figure("worst", &Score::worst, 1);
  figure("probes a search", &Score::probes, 0);
  figure("largest size run, over the bound, at worst", &Score::overshoot, 1);
  compare("right answers", [](auto&, auto& searches) { return fraction(score(searches).right); });
  compare("right answers when one run stalls", [&](auto& searcher, auto& searches) {
    return fraction(score(one_accident(cases, searcher, searches, Fit::over)).right);
  });
  Searches ideal;
  for (const Case& c : cases) ideal.push_back(play(c, told(c.bound), c.problem()));
  fmt::print("\nA script that is told the answer scores {:.2f}.\n", score(ideal).cost);
}

void print_accidents(const Cases& cases, const Searcher& howbig, const Searches& plain) {
  Cells titles{"believed, at a size that needs"};
  for (std::size_t i = 1; i < kBands.size(); ++i) {
    titles.push_back(fmt::format("{:.0f}-{:.0f}%", 100 * kBands[i - 1], 100 * kBands[i]));
  }
  heading(titles);
  const auto line = [&](const char* label, const Cases& some, const Searches& searches) {
    Cells cells{label};
    for (const Tally tally : believed(some, howbig, searches)) cells.push_back(fraction(tally));
    row(cells);
  };
  for (const Group& group : {kTimed, kByMemory}) {
    line(group.name, only(cases, group.has), within(group, cases, plain));
  }
  const Cases with_cpu = reading_cpu(cases);
  line("time, with CPU time read", with_cpu, unaided(with_cpu, howbig));
}

// Calls `each` with the name and the searches of every situation but the plain one.
template <typename Each>
void for_situations(const Cases& cases, const Searcher& howbig, const Searches& plain,
                    const Each& each) {
  for (const auto& [name, factor] : kGuesses) {
    each(fmt::format("`--start` is {}", name), guessing(cases, howbig, factor));
  }
  each("`--from` the same program", hinted(cases, howbig, plain));
  for (const auto& [name, relation] : kRelations) {
    const Searches searches = following(cases, howbig, relation);
    each(fmt::format("`--from` {}", name), searches);
    if (relation != Relation::rebuild) continue;
    each("that, and one run stalls", one_accident(cases, howbig, searches, Fit::over));
  }
  each("one run stalls", one_accident(cases, howbig, plain, Fit::over));
  each("one run crashes", one_accident(cases, howbig, plain, Fit::failed));
  for (const auto& [name, quirk] : kQuirks) {
    each(fmt::format("the target {}", name), quirky(cases, howbig, quirk));
  }
}

void print_situations(const Cases& cases, const Searcher& howbig) {
  heading({"situation", "cost", "probes", "most probes", "largest size, over the bound",
           "right answers"});
  const auto line = [](const std::string& name, const Searches& searches) {
    const Score scored = score(searches);
    row({name, fixed(scored.cost), fixed(scored.probes, 0), std::to_string(scored.most_probes),
         fixed(scored.overshoot, 1), fraction(scored.right)});
  };
  const Searches plain = unaided(cases, howbig);
  line("plain", plain);
  for_situations(cases, howbig, plain, line);
  line("each value of a frontier, on smooth curves", frontiers(only(cases, kSmooth.has), howbig));
}

void print_forecasts(const Cases& cases) {
  heading({"forecasts", "could tell", "held the bound", "upper end over lower, median"});
  for (const Group& group : {kAll, kMeasured, kHeldOut, kSmooth, kAwkward}) {
    const Coverage covered = coverage(only(only(cases, kTimed.has), group.has));
    row({group.name, fraction(covered.told), fmt::format("{:.0f}%", 100 * covered.held.share()),
         fixed(covered.width, 1)});
  }
}

struct TeamSearches {
  Searches waits, machine;
};

TeamSearches together(const Cases& cases, const TeamSearcher& searcher, int workers) {
  TeamSearches all;
  const auto one = [&](std::size_t i) {
    return play_together(cases[i], searcher, cases[i].problem(), workers);
  };
  for (const auto& [played, machine] : in_parallel(cases.size(), one)) {
    all.waits.push_back(played);
    all.machine.emplace_back(played).cost = machine;
  }
  return all;
}

void print_teams(const Cases& cases) {
  heading({"workers", "sections: wait", "machine time", "howbig: wait", "machine time",
           "worst wait", "right answers"});
  for (const int workers : kTeamSizes) {
    const TeamSearches rival = together(cases, sections, workers);
    const TeamSearches own = together(cases, planned_together(planner::kTuning), workers);
    const Score waits = score(own.waits);
    row({std::to_string(workers), fixed(score(rival.waits).cost),
         fixed(score(rival.machine).cost, 1), fixed(waits.cost), fixed(score(own.machine).cost, 1),
         fixed(waits.worst, 1), fraction(waits.right)});
  }
}

struct Accuracy {
  double errors = 0;
  Tally held;

  double error() const { return errors / held.count; }
};

std::map<std::string, Accuracy> accuracy_by_kind(const std::vector<RandomFamily>& all,
                                                 const auto& method, double chance,
                                                 double budgets) {
  const auto estimates =
      in_parallel(all.size(), [&](std::size_t i) { return method(all[i], chance, budgets); });
  std::map<std::string, Accuracy> kinds;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (Accuracy* accuracy : {&kinds[all[i].kind], &kinds["all"]}) {
      accuracy->errors += estimates[i].error;
      accuracy->held.add(estimates[i].held);
    }
  }
  return kinds;
}

void print_chances() {
  const std::vector<RandomFamily> all = families(kSeeds);
  heading(
      {"chance", "budgets", "instances", "staircase: error", "howbig: error", "held the bound"});
  for (const auto& [chance, budgets] : {std::pair(0.5, 15), {0.5, 30}, {0.9, 30}}) {
    const auto rival = accuracy_by_kind(all, staircase, chance, budgets);
    for (const auto& [kind, own] : accuracy_by_kind(all, survey, chance, budgets)) {
      if (kind != "all" && !(chance == 0.5 && budgets == 30)) continue;
      row({fmt::format("{:.0f}%", 100 * chance), std::to_string(budgets), kind,
           fixed(rival.at(kind).error()), fixed(own.error(), 3),
           fmt::format("{:.0f}%", 100 * own.held.share())});
    }
  }
}

void print_tables() {
  const Cases cases = suite(kSeeds);
  const Searcher howbig = planned(planner::kTuning);
  const Searches plain = unaided(cases, howbig);
  print_costs(cases, howbig, plain);
  print_accidents(cases, howbig, plain);
  print_situations(suite({kSeeds.front()}), howbig);
  print_forecasts(cases);
}

bool check() {
  const Searcher howbig = planned(planner::kTuning);
  const Cases cases = suite(kSeeds);
  const Cases few = suite({kSeeds.front()});
  Tally right;
  const auto count = [&](const std::string& name, const Searches& searches) {
    for (const Played& played : searches) {
      // No trend can tell that a size which stalled is far cheaper than the pass just below it.
      if (!played.right && played.in_a_dip && name.ends_with("stalls")) continue;
      right.add(played.right);
      if (!played.right) fmt::print("wrong: {}, when {}\n", played.name, name);
    }
  };
  bool cheap = true;
  const auto hold = [&](const std::string& name, const Searches& searches, double committed) {
    const Score scored = score(searches);
    fmt::print("when {}: {:.4f} floors, of {} allowed; sizes up to {:.1f} times the bound\n", name,
               scored.cost, committed, scored.overshoot);
    cheap = cheap && scored.cost <= committed && scored.overshoot <= kMostOvershoot;
    count(name, searches);
  };
  const Searches plain = unaided(cases, howbig);
  hold("nothing goes wrong", plain, kCommittedCost);
  hold("a batch size is sought", unaided(batches(kSeeds), howbig), kCommittedBatchCost);
  hold("another build gives hints", following(few, howbig, Relation::rebuild),
       kCommittedRebuildCost);
  hold("four workers are waited for", together(few, planned_together(planner::kTuning), 4).waits,
       kCommittedWait);
  hold("a frontier is traced", frontiers(only(few, kSmooth.has), howbig), kCommittedFrontierCost);
  count("one run stalls", one_accident(cases, howbig, plain, Fit::over));
  for_situations(few, howbig, unaided(few, howbig), count);
  fmt::print("right answers: {}\n", fraction(right));
  return cheap && right.misses() == 0;
}

void print_ablated(Cells cells, const planner::Tuning& tuning) {
  const Searcher howbig = planned(tuning);
  const Cases cases = suite(kSeeds);
  const Score plain = score(unaided(cases, howbig));

  // Half of one seed's cases, since all this is played again for each rule.
  bool taken = false;
  const Cases few = only(suite({kSeeds.front()}), [&](const Case&) { return taken = !taken; });
  const Searches searches = unaided(few, howbig);
  Searches aided = hinted(few, howbig, searches);
  for (const auto& [name, factor] : kGuesses) append(aided, guessing(few, howbig, factor));
  for (const auto& [name, relation] : kRelations) append(aided, following(few, howbig, relation));
  Searches odd = one_accident(few, howbig, searches, Fit::over);
  append(odd, one_accident(few, howbig, searches, Fit::failed));
  for (const auto& [name, quirk] : kQuirks) append(odd, quirky(few, howbig, quirk));
  const Cases with_cpu = reading_cpu(few);
  Tally fooled;
  for (const Tally band : believed(with_cpu, howbig, unaided(with_cpu, howbig))) fooled += band;

  const int wrong = plain.right.misses() + score(aided).right.misses() + score(odd).right.misses();
  cells.insert(
      cells.end(),
      {fixed(plain.cost, 3), fixed(plain.worst, 1), fixed(plain.probes, 1),
       fixed(plain.overshoot, 1), fixed(score(unaided(batches(kSeeds), howbig)).cost),
       fixed(score(unaided(doubling_tables(kSeeds), howbig)).cost), fixed(score(aided).cost, 3),
       fixed(score(odd).cost, 3), std::to_string(wrong), std::to_string(fooled.hits)});
  row(cells);
}

void ablate(std::string_view text) {
  heading({"without", "serves", "cost", "worst", "probes", "overshoot", "batch", "table", "aided",
           "troubled", "wrong", "believed"});
  print_ablated({"nothing", ""}, planner::kTuning);
  constexpr std::array kPurposes{"truth", "safety", "cost"};
  for (const planner::RuleEntry& entry : planner::kRules) {
    if (!entry.name.contains(text)) continue;
    print_ablated(
        {fmt::format("`{}`", entry.name), kPurposes.at(static_cast<std::size_t>(entry.serves))},
        planner::without(entry.rule));
  }
}

void trace(std::string_view text) {
  for (const Case& c : suite(kSeeds)) {
    if (!c.name.contains(text)) continue;
    const Played played = play(c, planned(planner::kTuning), c.problem());
    fmt::print("{}: bound {}, {:.2f} floors\n", c.name, c.bound, played.cost);
    for (const Trial& trial : played.trials) {
      fmt::print("{:>14} {:6.1f}% {}\n", trial.n, 100 * c.share_of_budget(trial),
                 trial.fit == Fit::fits ? "fits" : "over");
    }
  }
}

int run(const std::vector<std::string_view>& words) {
  if (words.empty()) {
    print_tables();
  } else if (words[0] == "--check" && words.size() == 1) {
    return check() ? 0 : 1;
  } else if (words[0] == "teams" && words.size() == 1) {
    print_teams(suite({kSeeds.front()}));
  } else if (words[0] == "chance" && words.size() == 1) {
    print_chances();
  } else if (words[0] == "ablate" && words.size() <= 2) {
    ablate(words.size() == 2 ? words[1] : "");
  } else if (words[0] == "trace" && words.size() == 2) {
    trace(words[1]);
  } else {
    fmt::print(stderr,
               "usage: scripts/replay [--check | teams | chance | ablate [TEXT] | trace TEXT | "
               "tune [ROUNDS "
               "...]]\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace howbig::replay

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  return howbig::replay::run({argv + 1, argv + argc});
}
