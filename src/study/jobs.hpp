// A study's cells, grouped into the jobs that a machine runs one at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/journal.hpp"
#include "slurm/needs.hpp"
#include "study/instances.hpp"

namespace howbig {

struct Job {
  std::string name;
  std::vector<const Cell*> cells;  ///< Into the plan.
};

/// Instances come before searches, as they give those a start. With `only`, just
/// the jobs whose name, tool or model matches one of those patterns.
std::vector<Job> jobs_of(const StudyPlan& plan, const Strings& only = {});

std::vector<Cell> cells_of(const std::vector<Job>& jobs);

/// By its name, or its job's, tool's or model's.
bool is_matched(const Cell& cell, const Strings& patterns);

Needs needs_of(const Job& job);

/// Says why, if some of the jobs cannot run at the same moment.
std::optional<std::string> shared_writes_text(const std::vector<Job>& jobs);

/// The command that runs one job, on any machine that sees the same files.
Strings job_command(const fs::path& study, const Job& job);

}  // namespace howbig
