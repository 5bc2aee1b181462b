#include "study/jobs.hpp"

#include <algorithm>

#include "study/turns.hpp"

namespace howbig {
namespace {

// In the benchmarks no search costs more than six times the two runs of its proof.
constexpr double kWorstRunsOfASearch = 12;
constexpr double kUsualRunsOfAChance = 30;

double most_runs(const Cell& cell, const Order& order) {
  if (cell.kind != Kind::search) {
    return static_cast<double>(subjects_of(cell).size()) * cell.repeats;
  }
  return order.is_random ? kUsualRunsOfAChance : kWorstRunsOfASearch + 2 * (order.problem.runs - 1);
}

}  // namespace

bool is_matched(const Cell& cell, const Strings& patterns) {
  return matches_any(patterns, cell.job) || matches_any(patterns, cell.name) ||
         cell.is_named_by(patterns);
}

std::vector<Job> jobs_of(const StudyPlan& plan, const Strings& only) {
  std::vector<Job> jobs;
  std::map<std::string, std::size_t> positions;
  for (const Kind kind : {Kind::instances, Kind::search}) {
    for (const Cell& cell : plan.cells) {
      if (cell.kind != kind || !(only.empty() || is_matched(cell, only))) continue;
      const auto [position, is_new] = positions.emplace(cell.job, jobs.size());
      if (is_new) jobs.push_back({cell.job, {}});
      jobs[position->second].cells.push_back(&cell);
    }
  }
  return jobs;
}

std::vector<Cell> cells_of(const std::vector<Job>& jobs) {
  std::vector<Cell> cells;
  for (const Job& job : jobs) {
    for (const Cell* cell : job.cells) cells.push_back(*cell);
  }
  return cells;
}

Needs needs_of(const Job& job) {
  Needs needs{.seconds = 0, .bytes = 0};
  for (const Cell* cell : job.cells) {
    const Order order = parse_order(cell->request);
    needs = in_turn(needs, needs_of(order, most_runs(*cell, order)));
  }
  return needs;
}

std::optional<std::string> shared_writes_text(const std::vector<Job>& jobs) {
  std::map<fs::path, std::string> writers;
  for (const Job& job : jobs) {
    for (const Cell* cell : job.cells) {
      SharedWrites writes(parse_setup(cell->request));
      if (writes.anything) writes.files.insert(writes.folder);
      for (const fs::path& path : writes.files) {
        const std::string& first = writers.emplace(path, job.name).first->second;
        if (first == job.name) continue;
        return fmt::format(
            "{} and {} may both write to {}, so such jobs take turns; write to {{dir}}, and they "
            "run side by side",
            first, job.name, path.string());
      }
    }
  }
  return {};
}

Strings job_command(const fs::path& study, const Job& job) {
  Strings command{fs::read_symlink("/proc/self/exe"), "job", full_path(study)};
  for (const Cell* cell : job.cells) command.push_back(cell->name);
  return command;
}

}  // namespace howbig
