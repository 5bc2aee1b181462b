#include "probe/helper.hpp"

#include <sys/wait.h>

#include "base/clock.hpp"

namespace howbig {

Helper::Helper(Launch launch, Signals& signals)
    : Helper(std::move(launch), signals, Socket::connected()) {}

Helper::Helper(Launch launch, Signals& signals, std::pair<Socket, Socket> ends)
    : signals_(signals), socket_(std::move(ends.first)) {
  launch.descriptors = {ends.second.descriptor(), -1, -1};
  pid_ = spawn(launch);
}

Helper::~Helper() {
  // It may have been collected with a supervisor's orphans, and its id given to another.
  siginfo_t state{};
  if (::waitid(P_PID, static_cast<id_t>(pid_), &state, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  ::kill(-pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

Strings Helper::ask(const Strings& words, double seconds, std::span<const int> descriptors) const {
  constexpr double kTimeToHeed = 0.1;
  if (!socket_.send_words(words, descriptors)) return {};
  for (double waited = 0; waited < seconds && !signals_.stop(); waited += kTimeToHeed) {
    if (socket_.ready(kTimeToHeed)) return socket_.receive_words();
  }
  return {};
}

}  // namespace howbig
