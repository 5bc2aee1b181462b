#include "slurm/node_link.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include "base/spawn.hpp"
#include "order/pattern.hpp"

namespace howbig {

Strings node_command(const std::string& name, const Strings& allocation) {
  // Given --exclusive itself, srun would hold the whole node and let its task have one CPU of it.
  Strings command;
  if (name.empty()) {
    command = {"salloc", "--nodes=1", "--job-name=howbig", "--no-bell", "--kill-command"};
  }
  command.append_range(allocation);
  command.insert(command.end(), {"srun", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1",
                                 "--whole", "--cpu-bind=none", "--mpi=none", "--export=ALL"});
  if (!name.empty()) command.push_back("--nodelist=" + name);
  command.insert(command.end(), {fs::read_symlink(kOwnExecutable), std::string(kNodeArgument)});
  return command;
}

NodeLink::NodeLink(const Strings& command, const message::Welcome& welcome) {
  const Launch launch{.command = command,
                      .directory = welcome.request.directory,
                      .descriptors = {down_.read.get(), up_.write.get(), errors_.write.get()},
                      .signal_when_orphaned = SIGTERM};
  pid_ = spawn(launch);
  down_.read.close();
  up_.write.close();
  errors_.write.close();
  // Nothing is read until there is a node, and an order may be longer than a pipe usually is.
  ::fcntl(down_.write.get(), F_SETPIPE_SZ, 1 << 20);
  tell(welcome);
}

NodeLink::~NodeLink() {
  constexpr double kPatience = 5;
  dismiss();
  // Only salloc can tell Slurm at once that the job is over, so it gets time for that.
  for (const int signal : {SIGTERM, SIGKILL}) {
    const double until = (signal == SIGTERM ? dismissed_at_ : now()) + kPatience;
    for (; pid_ != 0 && now() < until; wait_for({}, 0.005)) {
      if (::waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;
    }
    if (pid_ != 0) ::kill(pid_, signal);
  }
  if (pid_ != 0) ::waitpid(pid_, nullptr, 0);
}

void NodeLink::add_events(std::vector<pollfd>& events) const {
  if (!inbox_.is_closed()) events.push_back({inbox_.descriptor(), POLLIN, 0});
}

std::optional<Message> NodeLink::next() {
  if (answered_ && down_.write && now() > beat_at_ + kHeartbeat / 2) {
    offer(down_.write.get(), message::Heartbeat{});
    beat_at_ = now();
  }
  auto message = inbox_.next();
  answered_ = answered_ || message;
  return message;
}

void NodeLink::dismiss() {
  if (!down_.write) return;
  dismissed_at_ = now();
  write_all(down_.write.get(), farewell_);
  down_.write.close();
  if (!answered_ && pid_ != 0) ::kill(pid_, SIGTERM);
}

bool NodeLink::is_over() {
  constexpr std::size_t kMostKept = 4096;
  if (pid_ != 0 && ::waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;
  read_ready(errors_.read.get(), said_);
  said_.erase(0, said_.size() - std::min(said_.size(), kMostKept));
  return pid_ == 0 && !inbox_.has_next();
}

std::string NodeLink::complaint() const {
  constexpr std::ptrdiff_t kMostLines = 3;
  static const Pattern kRoutine(
      "queued and waiting|has been allocated|(Pending|Granted|Relinquishing) job allocation|"
      "Waiting for resource|ready for job|step aborted|cpu binding");
  Strings lines;
  for (const std::string_view line : split(said_, "\n")) {
    if (!kRoutine.first_line(line)) lines.emplace_back(trim(line));
  }
  return join({lines.end() - std::min(std::ssize(lines), kMostLines), lines.end()}, "; ");
}

}  // namespace howbig
