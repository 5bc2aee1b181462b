// The options that the planner cares about: the budget, and the course of a search.
#pragma once

#include "order/variables.hpp"

namespace howbig {

/// 4GiB, or 90% of what there is.
struct Memory {
  double amount = 0;
  bool is_share = false;

  std::string spelling() const { return fmt::format("{}{}", amount, is_share ? " of all" : ""); }
};

Memory parse_memory(std::string_view text);

struct MetricLimit {
  std::string name;
  double amount = 0;  ///< In the metric's own unit.

  std::string spelling() const { return fmt::format("{}={}", name, amount); }
};

MetricLimit parse_limit(std::string_view text);

struct Budget {
  std::optional<double> time;
  std::optional<double> cpu;
  std::optional<Memory> memory;
  std::optional<Memory> gpu_memory;
  std::vector<MetricLimit> metrics;

  /// All but the shares, which only a machine can work out. Throws UserError if there is no budget.
  Amounts amounts() const;
};

void options(auto& each, Is<Budget> auto& budget) {
  const Form<Memory> kMemory{Shape::quantity, "BYTES", parse_memory};
  each(budget.time, form::kDuration,
       {Group::budget, "time", "wall time of one run: 90s, 10m, 1h30m"});
  each(budget.cpu, form::kDuration,
       {Group::budget, "cpu-time", "CPU time of one run, over all its processes"});
  each(budget.memory, kMemory,
       {Group::budget, "memory", "resident memory of all its processes: 4GiB, 90%"});
  each(budget.gpu_memory, kMemory,
       {Group::budget, "gpu-memory", "memory on each NVIDIA GPU: 20GiB, 95%"});
  each(budget.metrics, Form<MetricLimit>{Shape::text, "NAME=VALUE", parse_limit},
       {Group::budget, "limit", "a limit on a metric: states=1e7, seconds=2", Option::kPairs});
}

constexpr auto names_of(Strategy) { return std::array{"auto", "step", "bisect"}; }

struct Course {
  std::optional<Size> min;
  std::optional<Size> max;
  std::optional<Size> multiple_of;
  std::optional<Size> powers_of;
  std::optional<std::vector<Size>> sizes;
  std::optional<Size> start;
  std::optional<std::string> from;
  Formulas formulas;
  std::optional<double> chance;
  std::optional<double> tolerance;
  int runs = Problem().runs;
  Strategy strategy = Problem().strategy;

  /// Without hints. Throws UserError if the options leave no size.
  Problem problem(Amounts budget) const;
};

/// Who runs the probes. It may differ each time that a search is taken up.
struct Workers {
  int jobs = 1;
  bool slurm = false;
};

int parse_jobs(std::string_view text);

void options(auto& each, Is<Workers> auto& workers) {
  using enum Group;
  each(workers.jobs, Form<int>{Shape::quantity, "W", parse_jobs},
       {effort, "jobs", "run up to W probes at once", Option::kIncidental});
  each(workers.slurm, form::kFlag,
       {effort, "slurm", "run each probe on a Slurm node of its own", Option::kIncidental});
}

std::vector<Size> parse_sizes(std::string_view text);
int parse_runs(std::string_view text);
double parse_chance(std::string_view text);

void options(auto& each, Is<Course> auto& course) {
  using enum Group;
  each(course.min, form::kSize, {sizes, "min", "the smallest size to run (default 1)"});
  each(course.max, form::kSize, {sizes, "max", "the largest size to run"});
  each(course.multiple_of, form::kCount, {sizes, "multiple-of", "run only multiples of N"});
  each(course.powers_of, form::kSize, {sizes, "powers-of", "run only powers of N"});
  each(course.sizes, Form<std::vector<Size>>{Shape::list, "LIST", parse_sizes},
       {sizes, "sizes", "run only these: 5,10,20"});
  each(course.formulas, Form<Formula>{Shape::text, "NAME=EXPRESSION", parse_formula},
       {sizes, "let", "compute {NAME} from the size: h=1/n", Option::kPairs});
  each(course.chance, Form<double>{Shape::quantity, "P", parse_chance},
       {effort, "chance", "find where a run with a fresh {seed} fits with chance P: 50%"});
  each(course.start, form::kSize,
       {sizes, "start", "a guess at the bound, right or wrong", Option::kGuide});
  each(course.from, form::kFile.labelled("PATH"),
       {sizes, "from", "take hints, never proof, from an earlier record or a table",
        Option::kGuide});
  each(course.tolerance, form::kShare,
       {effort, "tolerance", "width of the proof (default 1%; 0 for adjacent sizes)"});
  each(course.runs, Form<int>{Shape::quantity, "K", parse_runs},
       {effort, "runs", "decide the proof's sizes by a majority of K (odd) runs"});
  each(course.strategy, form::choice<Strategy>(),
       {effort, "strategy", "how sizes are chosen (default auto)"});
}

}  // namespace howbig
