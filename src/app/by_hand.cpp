#include "app/by_hand.hpp"

#include <algorithm>

#include "app/job.hpp"
#include "app/outputs.hpp"
#include "base/spawn.hpp"
#include "environment/seats.hpp"
#include "report/summary.hpp"
#include "study/local_queue.hpp"
#include "study/slurm.hpp"

namespace howbig {
namespace {

void check_is_allowed(const Sizes& sizes, Size n) {
  if (sizes.contains(n)) return;
  Strings nearest{std::to_string(sizes.round_down(n))};
  add_once(nearest, std::to_string(sizes.round_up(n)));
  refuse("the order does not allow size {}; try {}", n, join(nearest, " or "));
}

Answer run_one_size(Opening opening, Size n, bool on_slurm, Context& context) {
  check_is_allowed(opening.order.problem.sizes, n);
  opening.order.spend.reset();  // It caps what the planner chooses.
  Workers& workers = opening.order.workers;
  workers.slurm = workers.slurm || on_slurm;
  if (workers.slurm) workers.jobs = 1;
  Session session = open_session(std::move(opening), context);
  Result result = session.run_by_hand(n);
  return {session.record(), std::move(result)};
}

}  // namespace

Record record_or_order(const Part& search) {
  if (search.record) return *search.record;
  return {.header = {.request = search.cell.request,
                     .budget = parse<Budget>(search.cell.request.settings).amounts()}};
}

Advice advice_on(const Record& search) {
  const Problem problem = problem_of(search);
  const std::vector<Trial> trials = as_trials(search.probes);
  if (problem.budget.empty()) return {.suggested = problem.sizes.first()};
  const Decision decision = decide(problem, trials);
  Advice advice{{decision.largest, decision.over, decision.limited_by},
                decision.estimate,
                decision.next,
                decision.reason,
                problem.chance.has_value()};
  if (decision.next && !problem.chance) advice.belief = forecast(problem, trials);
  if (advice.belief && !Interval{.high = advice.belief->high}.has_upper_end()) {
    advice.belief.reset();
  }
  return advice;
}

std::string likely_cost(const Record& search, Size n) {
  const Problem problem = problem_of(search);
  check_is_allowed(problem.sizes, n);
  if (problem.chance) return "Its cost is random, and at most the budget.";
  const std::vector<Trial> trials = as_trials(search.probes);
  const auto standings = verdicts(trials, problem.runs, problem.budget);
  const auto nearest = standings.upper_bound(n);
  if (nearest != standings.begin() && std::prev(nearest)->second != Fit::fits) {
    const auto [size, fit] = *std::prev(nearest);
    return fmt::format("Size {} has {}.", size,
                       fit == Fit::over ? "gone over the budget" : "failed");
  }
  if (standings.contains(n)) return "It has been run, and fitted.";
  Strings costs;
  for (const auto& [name, prediction] : predict(problem, trials, n)) {
    const auto limit = problem.budget.find(name);
    const auto in_words = [&](double amount) {
      return limit != problem.budget.end() && amount > limit->second ? "over the limit"
                                                                     : format_amount(name, amount);
    };
    const std::string low = in_words(prediction.low);
    const std::string high = in_words(prediction.high);
    costs.push_back(low == high ? fmt::format("{} {}", name, low)
                                : fmt::format("{} {} (from {} to {})", name,
                                              in_words(prediction.estimate), low, high));
  }
  if (costs.empty()) return "Its cost cannot be told yet, but is at most the budget.";
  return fmt::format("Likely cost: {}.", join(costs, "; "));
}

const Cell& search_named(const StudyPlan& plan, const std::string& job) {
  Strings names;
  for (const Cell& cell : plan.cells) {
    if (cell.kind != Kind::search) continue;
    if (cell.name == job) return cell;
    names.push_back(cell.name);
  }
  if (names.empty()) refuse("the study has no search; add the size to its instances");
  const std::string hint = suggestion(job, names);
  refuse("name one of the study's searches{}", hint.empty() ? ", such as " + names.front() : hint);
}

Answer probe_by_hand(const fs::path& folder, const std::string& job, Size n, bool on_slurm,
                     Context& context) {
  const auto plan = read_study(folder);
  if (!plan) {
    const Header header = require_record(folder).header;
    if (!job.empty()) refuse("{} holds a single search; leave out the job's name", folder.string());
    if (!header.tool.empty()) {
      refuse("{} is part of a study; give the study's folder, and then the job's name",
             folder.string());
    }
    return run_one_size({parse_order_here(header.request), {.kind = header.kind}, {folder, true}},
                        n, on_slurm, context);
  }
  const Cell& cell = search_named(*plan, job);
  // It must neither disturb the study's other jobs, nor have more CPUs than they had. The lock also
  // shows it to `stop` while it waits for a node.
  const Journal alone(folder);
  if (!on_slurm && plan->at_once > 1) {
    pin_to(share_machine(jobs_of(*plan), static_cast<std::size_t>(*plan->at_once)).front());
  }
  Opening opening = opening_of(folder, *plan, cell);
  opening.slurm = options_for_a_node(plan->slurm);
  Answer answer = run_one_size(std::move(opening), n, on_slurm, context);
  write_outputs(folder, parse<Outputs>(plan->report), context.observer);
  return answer;
}

}  // namespace howbig
