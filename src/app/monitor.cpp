#include "app/monitor.hpp"

#include <algorithm>

#include "order/secrets.hpp"
#include "report/job_words.hpp"
#include "study/jobs.hpp"

namespace howbig {
namespace {

std::int64_t next_revision() {
  static std::int64_t latest = 0;
  return ++latest;
}

JobLine line_of(const Part& part) {
  JobLine line{state_in_words(part), part.state == JobState::running};
  if (part.result() != nullptr || part.state == JobState::error) line.detail = detail_of(part);
  if (!part.record) return line;
  const Record& record = *part.record;
  const Result* result = part.result();
  if (result != nullptr) line.warnings = result->warnings;
  line.probes = result != nullptr ? result->probes : static_cast<int>(record.probes.size());
  line.spent_seconds = result != nullptr ? result->spent_seconds : record.spent();
  if (const auto limit = record.header.budget.find(resource::kTime);
      limit != record.header.budget.end()) {
    line.time_limit = limit->second;
  }
  if (record.last_start) line.node = record.last_start->host;
  if (!part.cell.files.empty() && part.state != JobState::error) {
    line.detail = files_in_words({&part});
  }
  if (line.is_running) line.in_flight = record.in_flight;
  if (line.detail.empty()) line.detail = bracket_in_words(record);
  return line;
}

}  // namespace

Part RecordMonitor::read(const Cell& cell, Depth depth) const try {
  if (!is_study_) return std::move(read_collection(folder_).front());
  if (is_link(folder_ / "jobs") || is_link(cell_folder(folder_, cell))) {
    refuse("its folder is a link, and links are not followed");
  }
  return read_part(folder_, cell, depth);
} catch (const UserError& error) {
  return {cell, {}, JobState::error, error.what()};
}

void RecordMonitor::read_plan() {
  auto study = read_study(folder_);
  is_study_ = study.has_value();
  plan_ = std::move(study).value_or(StudyPlan());
  if (const auto lone = is_study_ ? std::nullopt : read_record(folder_, Depth::ends)) {
    plan_.cells.emplace_back(lone_cell(lone->header)).request = conceal(lone->header.request);
  }
  // Such a cap ends with its sitting, and says nothing of the time that is left.
  for (Cell& cell : plan_.cells) {
    if (plan_.file.empty()) cell.request.settings.erase("spend");
  }
  lines_.assign(plan_.cells.size(), {});
  journals_.clear();
  for (const Cell& cell : plan_.cells) {
    journals_.emplace_back(journal_path(is_study_ ? cell_folder(folder_, cell) : folder_),
                           std::nullopt);
  }
  revision_ = plan_revision_ = next_revision();
}

// A writer that is killed leaves no line, and only its lock tells.
void RecordMonitor::refresh_line(std::size_t place) {
  auto& [journal, seen] = journals_[place];
  JobLine& line = lines_[place];
  const Stamp stamp = stamp_of(journal);
  if (stamp == seen && (!line.is_running || is_being_written(journal.parent_path()))) return;
  const Cell& cell = plan_.cells[place];
  std::optional<double> worst = line.worst_seconds;
  try {
    if (!seen) worst = needs_of(Job{cell.job, {&cell}}).seconds;
  } catch (const UserError&) {
    worst.reset();  // Its job will say what is wrong with the order.
  }
  seen = stamp;
  const Part part = read(cell, Depth::ends);
  if (part.record && part.record->last_start) {
    changed_at_ = std::max(changed_at_, part.record->last_start->started_at);
  }
  line = line_of(part);
  line.worst_seconds = worst;
  revision_ = line.revision = next_revision();
}

void RecordMonitor::refresh() {
  const Stamp stamp = stamp_of(journal_path(folder_));
  if (stamp != plan_stamp_) read_plan();
  plan_stamp_ = stamp;
  const bool is_written = is_being_written(folder_);
  for (std::size_t place = 0; place < lines_.size(); ++place) refresh_line(place);
  is_active_ = is_written || std::ranges::any_of(lines_, &JobLine::is_running);
}

Collection RecordMonitor::read_series(const std::string& tool, const std::string& model) const {
  Collection parts;
  for (const Cell& cell : plan_.cells) {
    if (cell.tool == tool && cell.model == model) parts.push_back(read(cell, Depth::whole));
  }
  if (parts.empty()) refuse("the record has no such tool and model");
  return parts;
}

}  // namespace howbig
