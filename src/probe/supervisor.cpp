#include "probe/supervisor.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/folders.hpp"
#include "supervisor/channel.hpp"
#include "supervisor/pauses.hpp"
#include "supervisor/process_tree.hpp"

namespace howbig {

void fields(auto& each, Is<Launch> auto& launch) {
  each("command", launch.command);
  each("directory", launch.directory);
  each("environment", launch.environment);
  each("cpus", launch.cpus);
  each("mark", launch.mark);
}

void fields(auto& each, Is<ShmemScope> auto& scope) {
  each("own_folders", scope.own_folders);
  each("shared_folders", scope.shared_folders);
  each("prepared_since", scope.prepared_since);
}

void fields(auto& each, Is<Task> auto& task) {
  each("launch", task.launch);
  each("limits", task.limits);
  each("gpus", task.gpus);
  each("ok_exit", task.ok_exit);
  each("timed", task.timed);
  each("guarded_folders", task.guarded_folders);
  each("shmem", task.shmem);
  each("temporary_folder", task.temporary_folder);
  each("delegated_cgroup", task.delegated_cgroup);
}

void fields(auto& each, Is<Measurement> auto& measurement) {
  each("seconds", measurement.seconds);
  each("cpu_seconds", measurement.cpu_seconds);
  each("bytes", measurement.bytes);
  each("gpu_bytes", measurement.gpu_bytes);
  each("gpu_accounting", measurement.gpu_accounting);
  each("exit_code", measurement.exit_code);
  each("signal", measurement.signal);
  each("leftovers", measurement.leftovers);
  each("partly_stopped", measurement.partly_stopped);
  each("stopped_by", measurement.stopped_by);
  each("error", measurement.error);
}

namespace {

// Not "howbig", so that `pkill howbig` leaves it to clean up.
constexpr const char* kProcessName = "hb-supervisor";
constexpr int kPipeBytes = 1 << 20;
constexpr double kHeartbeat = 0.1;

// The target's two output pipes.
class Outlets {
 public:
  explicit Outlets(const std::array<Supervisor::Sink, 2>& sinks) : sinks_(sinks) {
    for (const Pipe& pipe : pipes_) ::fcntl(pipe.read.get(), F_SETFL, O_NONBLOCK);
  }
  int inlet(std::size_t stream) const { return pipes_.at(stream).write.get(); }
  pollfd event(std::size_t stream) const { return {pipes_.at(stream).read.get(), POLLIN, 0}; }

  /// Returns how many bytes there were.
  std::size_t drain_once(std::size_t stream) {
    static std::array<char, 1 << 17> buffer;
    const int fd = pipes_.at(stream).read.get();
    const ssize_t count = ::read(fd, buffer.data(), buffer.size());
    if (count <= 0) return 0;
    // A talkative target gets a larger pipe, so that it does not wait for us.
    if (count >= 1 << 15 && !std::exchange(widened_.at(stream), true)) {
      ::fcntl(fd, F_SETPIPE_SZ, kPipeBytes);
    }
    sinks_.at(stream)({buffer.data(), static_cast<std::size_t>(count)});
    return static_cast<std::size_t>(count);
  }

  /// Whether so much at once may have been all that a pipe could take. Each write can leave up to
  /// half of its room unused.
  bool may_have_been_full(std::size_t bytes) const {
    constexpr int kDefaultBytes = 1 << 16;
    const auto room = [](const Pipe& pipe) { return ::fcntl(pipe.read.get(), F_GETPIPE_SZ); };
    return std::cmp_greater_equal(bytes,
                                  std::min({room(pipes_[0]), room(pipes_[1]), kDefaultBytes}) / 4);
  }

  // Never waits for the end of file: a process outside the tree may have been handed the pipe.
  void drain_rest() {
    for (std::size_t stream = 0; stream < pipes_.size(); ++stream) {
      auto left = static_cast<std::size_t>(::fcntl(pipes_.at(stream).read.get(), F_GETPIPE_SZ));
      while (const std::size_t count = left > 0 ? drain_once(stream) : 0) {
        left -= std::min(left, count);
      }
    }
  }

 private:
  const std::array<Supervisor::Sink, 2>& sinks_;
  std::array<Pipe, 2> pipes_;
  std::array<bool, 2> widened_{};
};

// While howbig is away, the target loses time only if it fills a pipe.
class HoldUps {
 public:
  /// After each wait, with the most that was then read from one pipe.
  void note(const Outlets& outlets, std::size_t bytes, bool continued) {
    const double away = now() - noted_at_ - kHeartbeat;
    double suspicion = away > kShortestAbsence ? away : 0;
    if (continued) suspicion = HUGE_VAL;
    // The absence may have begun on either side of a read, so it is held against the next one too.
    const double doubt = std::max(suspicion, last_suspicion_);
    if (doubt > 0 && outlets.may_have_been_full(bytes)) {
      lost_ += doubt;
      suspicion = 0;
    }
    last_suspicion_ = suspicion;
    noted_at_ = now();
  }
  double lost_seconds() const { return lost_; }

 private:
  double noted_at_ = now();
  double last_suspicion_ = 0;
  double lost_ = 0;
};

// The folder of the probe in hand. howbig removes it after the probe, unless it is killed.
class TemporaryFolder {
 public:
  TemporaryFolder() = default;
  ~TemporaryFolder() {
    if (!path_.empty()) remove_tree(path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  /// False, with errno set, if it cannot be made.
  bool become(const std::string& path) {
    if (path.empty() || path == path_) return true;
    if (::mkdir(path.c_str(), S_IRWXU) != 0) return false;
    path_ = path;
    return true;
  }

 private:
  std::string path_;
};

}  // namespace

int serve() {
  ::prctl(PR_SET_NAME, kProcessName);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  Signals signals;
  const Channel channel{Descriptor(STDIN_FILENO)};
  TemporaryFolder temporary;
  while (const auto message = channel.receive()) {
    if (!message->body.contains("task")) continue;  // A cancellation that came too late.
    Task task = message->body.at("task");
    for (std::size_t fd = 0; fd < message->descriptors.size(); ++fd) {
      task.launch.descriptors.at(fd) = message->descriptors[fd].get();
    }
    const auto report = [&](const Measurement& so_far) {
      channel.send({{"progress", so_far}}, {}, true);
    };
    Measurement measurement{.stopped_by = "launch"};
    if (temporary.become(task.temporary_folder)) {
      measurement = watch(task, channel.descriptor(), signals, report);
    } else {
      measurement.error =
          fmt::format("cannot create {}: {}", task.temporary_folder, std::strerror(errno));
    }
    const bool leaving = signals.stop().has_value();
    if (!channel.send({{"measurement", measurement}, {"leaving", leaving}}) || leaving) break;
#ifdef __GLIBC__
    ::malloc_trim(0);  // What it took to watch a large tree would count in the next target's peak.
#endif
  }
  return 0;
}

Supervisor::Supervisor() { start(); }

Supervisor::~Supervisor() { finish(); }

void Supervisor::start() {
  // If the supervisor is killed, its orphans come to us.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  auto [ours, theirs] = Channel::connected();
  Launch launch = launch_self({std::string(kSupervisorArgument)});
  launch.descriptors = {theirs.descriptor(), -1, -1};
  launch.command.front() = kProcessName;
  launch.signal_when_orphaned = 0;
  pid_ = spawn(launch);
  channel_ = std::make_unique<Channel>(std::move(ours));
}

void Supervisor::finish() {
  if (!channel_) return;
  channel_.reset();
  ::waitpid(pid_, nullptr, 0);
}

Measurement Supervisor::run(const Task& task, int input, const std::array<Sink, 2>& sinks,
                            Signals& signals, const OnProgress& on_progress) {
  if (!channel_) start();
  Outlets outlets(sinks);
  signals.was_paused();  // Before the launch, a pause costs nothing.
  HoldUps hold_ups;
  if (!channel_->send({{"task", task}}, {input, outlets.inlet(0), outlets.inlet(1)}) &&
      errno == EMSGSIZE) {
    refuse("the command is too long; keep it under 100 KiB, and put long input in a file");
  }
  const double started = now();
  std::array<pollfd, 4> events{{outlets.event(0),
                                outlets.event(1),
                                {channel_->descriptor(), POLLIN, 0},
                                {signals.descriptor(), POLLIN, 0}}};
  for (;;) {
    if (events[3].fd >= 0 && signals.stop()) {
      events[3].fd = -1;
      channel_->send({{"cancel", true}});
    }
    wait_for(events, kHeartbeat);
    std::size_t most = 0;
    for (const std::size_t stream : {0U, 1U}) {
      if (events.at(stream).revents != 0) most = std::max(most, outlets.drain_once(stream));
    }
    hold_ups.note(outlets, most, signals.was_paused());
    if (events[2].revents == 0) continue;
    const auto message = channel_->receive();
    if (!message) break;
    if (message->body.contains("progress")) {
      on_progress(message->body.at("progress"));
      continue;
    }
    outlets.drain_rest();
    if (message->body.at("leaving").get<bool>()) finish();
    Measurement measurement = message->body.at("measurement");
    if (task.timed && spoils(hold_ups.lost_seconds(), measurement.seconds)) {
      measurement.stopped_by = "paused";
    }
    return measurement;
  }
  finish();
  kill_descendants([](pid_t, int, const rusage&) {});
  return {.seconds = now() - started, .stopped_by = "cancelled"};
}

}  // namespace howbig
