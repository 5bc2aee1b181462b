#include "study/jobs.hpp"

#include <algorithm>

#include "base/machine.hpp"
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
  Needs needs{0, 0};
  for (const Cell* cell : job.cells) {
    const Order order = parse_order(cell->request);
    const Budget& budget = order.budget;
    const double runs = cell->kind == Kind::search
                            ? kWorstRunsOfASearch + 2 * (order.problem.runs - 1)
                            : static_cast<double>(cell->instances.size()) * cell->repeats;
    std::optional<double> seconds = budget.time ? budget.time : budget.cpu;
    if (seconds) *seconds *= runs;
    if (order.spend) seconds = std::min(*order.spend, seconds.value_or(*order.spend));
    needs.seconds =
        seconds && needs.seconds ? std::optional(*needs.seconds + *seconds) : std::nullopt;
    const bool is_share = budget.memory && budget.memory->is_share;
    const auto bytes =
        is_share ? budget.memory->amount * MemorySupply().total() : order.limit(resource::kMemory);
    needs.is_share = needs.is_share || is_share;
    needs.is_pinned = needs.is_pinned || !order.policy.cpus.empty();
    needs.bytes = bytes && needs.bytes ? std::max(needs.bytes, bytes) : std::nullopt;
    needs.cpus =
        std::max({needs.cpus, order.policy.threads.value_or(1), std::ssize(order.policy.cpus)});
    needs.gpus =
        std::max({needs.gpus, order.policy.gpus.size(), std::size_t{budget.gpu_memory ? 1U : 0U}});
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
