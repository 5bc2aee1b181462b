#include "study/collection.hpp"

#include <algorithm>

#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "study/instances.hpp"

namespace howbig {
namespace {

// Release 1.0.0 skipped more. Such a record stands as done until it is taken up again.
bool ended_by_skipping(const Cell& cell, const Record& record) {
  return record.is_final() && !record.result->skipped.empty() &&
         std::ranges::includes(record.result->skipped, instances_left(cell, record), {}, {},
                               &Subject::n);
}

JobState state_of(const Cell& cell, const fs::path& folder, const JobJournal& job) {
  const auto& record = job.record;
  if (record && is_complete(cell, *record)) return JobState::done;
  if (!job.setback.empty()) return JobState::error;
  if (is_being_written(folder)) return JobState::running;
  if (record && ended_by_skipping(cell, *record)) return JobState::done;
  return record && (record->started || record->result) ? JobState::stopped : JobState::queued;
}

Part part_of(Cell cell, const fs::path& folder, JobJournal job) {
  const JobState state = state_of(cell, folder, job);
  // Release 1.0.0 recorded commands as they were typed.
  if (job.record) job.record->header.request = conceal(std::move(job.record->header.request));
  return {std::move(cell), std::move(job.record), state,
          state == JobState::error ? job.setback : ""};
}

}  // namespace

Part read_part(const fs::path& study, const Cell& cell, Depth depth) {
  if (cell.kind == Kind::instances) depth = Depth::whole;
  JobJournal job = read_job(cell_folder(study, cell), depth);
  if (depth == Depth::ends && job.record && !job.record->result) {
    job = read_job(cell_folder(study, cell));
  }
  return part_of(cell, cell_folder(study, cell), std::move(job));
}

Collection read_parts(const fs::path& study, const std::vector<Cell>& cells, Depth depth) {
  Collection parts;
  for (const Cell& cell : cells) parts.push_back(read_part(study, cell, depth));
  return parts;
}

std::vector<Parts> by_kin(const Collection& parts) {
  std::vector<Parts> groups;
  std::map<std::string, std::size_t> places;
  for (const Part& part : parts) {
    const auto [place, is_new] = places.emplace(name_with_its_kin(part.cell), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&part);
  }
  return groups;
}

Collection with_files_gathered(Collection parts) {
  Collection gathered;
  for (const Parts& kin : by_kin(parts)) {
    for (const Part* member : kin) {
      Part& part = parts[static_cast<std::size_t>(member - parts.data())];
      if (part.record) {
        std::erase_if(part.record->probes,
                      [&](const Probe& probe) { return !part.cell.asks_for(probe); });
      }
      if (member == kin.front()) {
        part.cell.name = name_with_its_kin(part.cell);
        gathered.push_back(std::move(part));
        continue;
      }
      Part& whole = gathered.back();
      std::ranges::move(part.cell.files, std::back_inserter(whole.cell.files));
      if (!whole.record) {
        whole.record = std::move(part.record);
      } else if (part.record) {
        std::ranges::move(part.record->probes, std::back_inserter(whole.record->probes));
      }
    }
    std::ranges::sort(gathered.back().cell.files);
  }
  return gathered;
}

Cell lone_cell(const Header& header) {
  return {
      .kind = header.kind,
      .tool = header.tool.empty() ? format_command(conceal(header.request).command) : header.tool,
      .model = header.model};
}

Collection read_collection(const fs::path& folder) {
  if (const auto plan = read_study(folder)) return read_parts(folder, plan->cells);
  Part part = part_of({}, folder, {require_record(folder), {}});
  part.cell = lone_cell(part.record->header);
  return {std::move(part)};
}

}  // namespace howbig
