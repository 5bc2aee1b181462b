#include "study/jobs.hpp"

#include <algorithm>

#include "environment/continuity.hpp"
#include "order/secrets.hpp"
#include "study/turns.hpp"

namespace howbig {
namespace {

// In the benchmarks no search costs more than six times the two runs of its proof.
constexpr double kWorstRunsOfASearch = 12;

}  // namespace

std::vector<Job> jobs_of(const StudyPlan& plan, const Strings& only) {
  std::vector<Job> jobs;
  std::map<std::string, std::size_t> positions;
  for (const Kind kind : {Kind::instances, Kind::search}) {
    for (const Cell& cell : plan.cells) {
      const bool chosen = only.empty() || matches_any(only, cell.job) ||
                          matches_any(only, cell.name) || matches_any(only, cell.tool) ||
                          matches_any(only, cell.model);
      if (cell.kind != kind || !chosen) continue;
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

bool is_done(const fs::path& study, const Job& job) {
  bool done = true;
  for (const Cell* cell : job.cells) {
    const auto record = read_record(cell_folder(study, *cell));
    if (record) check_same_order(*record, parse_setup(reveal(cell->request)));
    done = done && record && is_complete(*cell, *record);
  }
  return done;
}

Needs needs_of(const Job& job) {
  Needs needs{.seconds = 0, .bytes = 0};
  for (const Cell* cell : job.cells) {
    const Order order = parse_order(cell->request);
    const double runs = cell->kind == Kind::search
                            ? kWorstRunsOfASearch + 2 * (order.problem.runs - 1)
                            : static_cast<double>(cell->instances.size()) * cell->repeats;
    needs = in_turn(needs, needs_of(order, runs));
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
