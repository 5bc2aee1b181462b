// howbig's hold on its supervisor processes, each of which serves one probe at a time.
#pragma once

#include <functional>
#include <memory>

#include "probe/outlets.hpp"
#include "supervisor/channel.hpp"

namespace howbig {

class Supervisor {
 public:
  /// It is among the `living` for as long as its process is.
  Supervisor(const std::string& executable, std::set<pid_t>& living);
  Supervisor(pid_t pid, Socket socket, std::set<pid_t>& living);
  /// Ends its task too.
  ~Supervisor() { dismiss(); }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Whether it is alive and has no task.
  bool available() const { return channel_ && !outlets_ && !channel_->ready(); }
  void begin(Task task, const Descriptor& input, Output& output, Signals& signals);
  /// Adds what is worth waking for while it has a task.
  void add_events(std::vector<pollfd>& events) const;
  /// Takes in the task's output, and the next measurement if one has come. It does not wait.
  std::optional<Measurement> attend();
  void cancel();

 private:
  void dismiss();
  Measurement conclude(Measurement measurement);

  std::set<pid_t>& living_;
  pid_t pid_ = 0;
  std::optional<Channel> channel_;
  std::optional<Outlets> outlets_;
  double begun_at_ = 0;
  bool timed_ = false;
  bool cancelled_ = false;
};

class SupervisorPool {
 public:
  /// Gives the supervisor back when it goes, which must be before the pool does.
  using Lease = std::unique_ptr<Supervisor, std::function<void(Supervisor*)>>;

  explicit SupervisorPool(std::string executable);
  Lease borrow();
  /// Of an orphan that has come to howbig, and serves a single task.
  Lease adopt(pid_t pid, Socket socket);
  const std::string& executable() const { return executable_; }

 private:
  std::string executable_;
  std::set<pid_t> living_;
  std::vector<std::unique_ptr<Supervisor>> idle_;
};

}  // namespace howbig
