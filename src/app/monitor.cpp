#include "app/monitor.hpp"

#include <algorithm>

#include "app/study.hpp"
#include "base/clock.hpp"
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
  if (part.result() != nullptr || part.state == JobState::error || !part.record) {
    line.detail = detail_of(part);
  }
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

// Empty unless the cell waits for the job. One that has tried it lingers for a moment.
std::string place_in_queue(const QueuedJob& job, JobState state) {
  if (job.state == "SUSPENDED" || job.state == "STOPPED") {
    return fmt::format("Slurm job {} is suspended", job.id);
  }
  if (state == JobState::running || job.state == "COMPLETING") return {};
  if (job.state == "PENDING") {
    return fmt::format("Slurm job {} waits{}", job.id,
                       job.reason == "None" ? "" : ": " + job.reason);
  }
  const bool is_tried = state == JobState::done || state == JobState::error;
  return is_tried ? "" : fmt::format("Slurm job {} is starting", job.id);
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
  auto study = plan_to_resume(folder_);
  is_study_ = study.has_value();
  plan_ = std::move(study).value_or(StudyPlan());
  if (const auto lone = is_study_ ? std::nullopt : read_record(folder_, Depth::ends)) {
    plan_.cells.emplace_back(lone_cell(lone->header)).request = conceal(without_cap(lone->header));
  }
  lines_.assign(plan_.cells.size(), {});
  followed_.clear();
  for (const Cell& cell : plan_.cells) {
    followed_.push_back({journal_path(is_study_ ? cell_folder(folder_, cell) : folder_)});
  }
  revision_ = plan_revision_ = next_revision();
}

// A writer that is killed leaves no line, and only its lock tells.
bool RecordMonitor::has_changed(std::size_t place) const {
  const Followed& followed = followed_[place];
  return stamp_of(followed.journal) != followed.stamp ||
         (lines_[place].is_running && !is_being_written(followed.journal.parent_path()));
}

void RecordMonitor::read_line(std::size_t place) {
  Followed& followed = followed_[place];
  JobLine& line = lines_[place];
  const Cell& cell = plan_.cells[place];
  std::optional<double> worst = line.worst_seconds;
  try {
    if (!followed.stamp) worst = needs_of(Job{cell.job, {&cell}}).seconds;
  } catch (const UserError&) {
    worst.reset();  // Its job will say what is wrong with the order.
  }
  followed.stamp = stamp_of(followed.journal);
  const Part part = read(cell, Depth::ends);
  if (part.record && part.record->last_start) {
    changed_at_ = std::max(changed_at_, part.record->last_start->started_at);
  }
  followed.state = part.state;
  followed.is_finished = part.state == JobState::done &&
                         (part.result() == nullptr || !part.result()->is<verdict::Failed>());
  followed.in_queue.clear();
  line = line_of(part);
  line.worst_seconds = worst;
  revision_ = line.revision = next_revision();
}

void RecordMonitor::consult(QueueWatch& queue) {
  awaits_slurm_ = false;
  slurm_trouble_.clear();
  if (!is_folder(slurm_folder(folder_)) || std::ranges::all_of(followed_, &Followed::is_finished)) {
    return;
  }
  if (const Stamp stamp = stamp_of(slurm_folder(folder_));
      std::exchange(queue_stamp_, stamp) != stamp) {
    stirred_at_ = now();
  }
  const QueueWatch::Listing& listing = queue.latest(plan_.slurm, stirred_at_);
  if (std::exchange(listed_at_, listing.asked_at) != listing.asked_at) {
    queued_ = jobs_listed(listing.text, folder_);
  }
  awaits_slurm_ = listing.asked_at < stirred_at_;
  // A record that has come to its end may well be looked at far from its cluster.
  if (!std::ranges::all_of(followed_, &Followed::has_ended)) slurm_trouble_ = listing.trouble;
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    Followed& followed = followed_[place];
    const auto job = followed.is_finished ? queued_.end() : queued_.find(plan_.cells[place].job);
    const std::string text =
        job != queued_.end() ? place_in_queue(job->second, followed.state) : "";
    if (text == followed.in_queue) continue;
    read_line(place);
    if (text.empty() || followed.is_finished) continue;
    lines_[place].state = "pending";
    lines_[place].in_flight.clear();
    lines_[place].detail = followed.in_queue = text;
  }
}

void RecordMonitor::refresh(QueueWatch& queue) {
  const Stamp stamp = stamp_of(journal_path(folder_));
  if (stamp != plan_stamp_) read_plan();
  plan_stamp_ = stamp;
  const bool is_written = is_being_written(folder_);
  for (std::size_t place = 0; place < lines_.size(); ++place) {
    if (!has_changed(place)) continue;
    const bool was_under_way = followed_[place].is_under_way();
    read_line(place);
    if (!was_under_way) continue;
    // What Slurm last said of its job no longer holds.
    queued_.erase(plan_.cells[place].job);
    if (!followed_[place].is_under_way() && !followed_[place].is_finished) stirred_at_ = now();
  }
  consult(queue);
  is_active_ = is_written || std::ranges::any_of(followed_, &Followed::is_under_way);
}

Part RecordMonitor::read_job(const std::string& name) const {
  const auto cell = std::ranges::find(plan_.cells, name, &Cell::name);
  if (cell == plan_.cells.end()) refuse("the record has no such job");
  return read(*cell, Depth::whole);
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
