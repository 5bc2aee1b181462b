#include "slurm/node_link.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include "base/spawn.hpp"

namespace howbig {

NodeLink::NodeLink(const Strings& options, const message::Welcome& welcome) {
  Launch launch{.command = {"srun", "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--whole",
                            "--cpu-bind=none", "--mpi=none", "--export=ALL", "--job-name=howbig"},
                .directory = welcome.request.directory,
                .descriptors = {down_.read.get(), up_.write.get(), errors_.write.get()},
                .signal_when_orphaned = SIGTERM};
  launch.command.insert(launch.command.end(), options.begin(), options.end());
  launch.command.insert(launch.command.end(),
                        {fs::read_symlink(kOwnExecutable), std::string(kNodeArgument)});
  pid_ = spawn(launch);
  down_.read.close();
  up_.write.close();
  errors_.write.close();
  // srun reads nothing until it has a node, and an order may be longer than a pipe usually is.
  ::fcntl(down_.write.get(), F_SETPIPE_SZ, 1 << 20);
  tell(welcome);
}

NodeLink::~NodeLink() {
  constexpr double kPatience = 5;
  dismiss();
  // Only srun can tell Slurm at once that the job is over, so it gets time for that.
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const double since = now(); pid_ != 0 && now() < since + kPatience; wait_for({}, 0.005)) {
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
  auto message = inbox_.next();
  answered_ = answered_ || message;
  return message;
}

void NodeLink::dismiss() {
  if (!down_.write) return;
  tell(message::Dismissal{});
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
  Strings lines;
  for (const std::string_view line : split(said_, "\n")) {
    const bool routine = contains(line, "queued and waiting") ||
                         contains(line, "has been allocated") || contains(line, "Job step aborted");
    if (!routine) lines.emplace_back(trim(line));
  }
  return join({lines.end() - std::min(std::ssize(lines), kMostLines), lines.end()}, "; ");
}

}  // namespace howbig
