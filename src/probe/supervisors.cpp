#include "probe/supervisors.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/error.hpp"
#include "base/process_tree.hpp"
#include "supervisor/supervise.hpp"

namespace howbig {

Supervisor::Supervisor(const std::string& executable, std::set<pid_t>& living) : living_(living) {
  auto [ours, theirs] = Socket::connected();
  pid_ = spawn({.command = {kSupervisorName, std::string(kSupervisorArgument)},
                .executable = executable,
                .descriptors = {theirs.descriptor(), -1, -1},
                .signal_when_orphaned = 0});
  living_.insert(pid_);
  channel_.emplace(std::move(ours));
}

Supervisor::Supervisor(pid_t pid, Socket socket, std::set<pid_t>& living)
    : living_(living), pid_(pid), channel_(std::move(socket)) {
  living_.insert(pid_);
}

void Supervisor::dismiss() {
  if (!channel_) return;
  channel_.reset();
  int status = 0;
  ::waitpid(pid_, &status, 0);
  living_.erase(pid_);
  if (status != 0 && outlets_) kill_descendants_except(living_);  // Its tree has come to us.
}

void Supervisor::begin(Task task, const Descriptor& input, Output& output, Signals& signals) {
  const Outlets& outlets = outlets_.emplace(output, signals);
  task.launch.descriptors = {input.get(), outlets.pipe(0).write.get(), outlets.pipe(1).write.get()};
  begun_at_ = now();
  timed_ = task.timed;
  if (channel_->send(task)) return;
  if (errno == EMSGSIZE) {
    refuse("the command is too long; keep it under 100 KiB, and put long input in a file");
  }
  cancel();  // No answer would come.
}

void Supervisor::add_events(std::vector<pollfd>& events) const {
  if (!outlets_) return;
  for (const int fd :
       {outlets_->pipe(0).read.get(), outlets_->pipe(1).read.get(), channel_->descriptor()}) {
    events.push_back({fd, POLLIN, 0});
  }
}

void Supervisor::cancel() {
  if (outlets_ && !std::exchange(cancelled_, true)) channel_->hang_up();
}

std::optional<Measurement> Supervisor::attend() {
  if (!outlets_) return {};
  outlets_->drain();
  if (!channel_->ready()) return {};
  auto heard = channel_->receive_measurement();
  if (!heard) return conclude({.seconds = now() - begun_at_, .stopped_by = StopCause::cancelled});
  return heard->running ? heard : conclude(*heard);
}

Measurement Supervisor::conclude(Measurement measurement) {
  outlets_->drain_rest();
  if (cancelled_ || measurement.stopped_by == StopCause::cancelled) {
    measurement.stopped_by = StopCause::cancelled;
    dismiss();
  } else if (timed_ && spoils(outlets_->lost_seconds(), measurement.seconds)) {
    measurement.stopped_by = StopCause::paused;
  }
  outlets_.reset();
  return measurement;
}

SupervisorPool::SupervisorPool(std::string executable) : executable_(std::move(executable)) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);  // For the orphans of a supervisor that is killed.
  borrow();                            // The first one loads while howbig gets ready.
}

SupervisorPool::Lease SupervisorPool::adopt(pid_t pid, Socket socket) {
  return std::make_unique<Supervisor>(pid, std::move(socket), living_);
}

SupervisorPool::Lease SupervisorPool::borrow() {
  std::erase_if(idle_, [](const auto& supervisor) { return !supervisor->available(); });
  if (idle_.empty()) idle_.push_back(std::make_unique<Supervisor>(executable_, living_));
  Lease lease(idle_.back().release(), [this](Supervisor* returned) {
    std::unique_ptr<Supervisor> owned(returned);
    if (owned->available()) idle_.push_back(std::move(owned));
  });
  idle_.pop_back();
  return lease;
}

}  // namespace howbig
