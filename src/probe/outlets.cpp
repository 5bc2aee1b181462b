#include "probe/outlets.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "supervisor/protocol.hpp"

namespace howbig {
namespace {

constexpr int kDefaultPipeBytes = 1 << 16;
constexpr int kWidePipeBytes = 1 << 20;

}  // namespace

Outlets::Outlets(Output& output, Signals& signals) : output_(output), signals_(signals) {
  for (const Pipe& pipe : pipes_) ::fcntl(pipe.read.get(), F_SETFL, O_NONBLOCK);
}

int Outlets::room(std::size_t stream) const {
  return ::fcntl(pipe(stream).read.get(), F_GETPIPE_SZ);
}

int Outlets::read_once(std::size_t stream) {
  static std::array<char, 1 << 17> buffer;
  const int fd = pipe(stream).read.get();
  const ssize_t count = ::read(fd, buffer.data(), buffer.size());
  if (count <= 0) return 0;
  // A talkative target gets a larger pipe, so that it does not wait for us.
  if (count >= kDefaultPipeBytes / 2 && !std::exchange(widened_.at(stream), true)) {
    ::fcntl(fd, F_SETPIPE_SZ, kWidePipeBytes);
  }
  output_.add(stream, {buffer.data(), static_cast<std::size_t>(count)});
  return static_cast<int>(count);
}

// While howbig is away, the target loses time only if it fills a pipe.
void Outlets::drain() {
  const int most = std::max({read_once(Output::kStdout), read_once(Output::kStderr)});
  const double late = now() - drained_at_ - kHeartbeat;
  double absence = late > kShortestAbsence ? late : 0;
  const int continuations = signals_.continuations();
  if (std::exchange(continuations_, continuations) != continuations) absence = HUGE_VAL;
  // The absence may have begun on either side of a read, so it is held against the next one too.
  const double doubt = std::max(absence, std::exchange(last_absence_, absence));
  // A full pipe may hold little, since each write can leave up to half of its room unused.
  if (doubt > 0 && most >= std::min({room(0), room(1), kDefaultPipeBytes}) / 4) {
    lost_ += doubt;
    last_absence_ = 0;
  }
  drained_at_ = now();
}

void Outlets::drain_rest() {
  for (const std::size_t stream : {Output::kStdout, Output::kStderr}) {
    for (int left = room(stream), count = 1; left > 0 && count > 0; left -= count) {
      count = read_once(stream);
    }
  }
}

}  // namespace howbig
