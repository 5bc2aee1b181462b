#include "supervisor/forked_target.hpp"

#include <unistd.h>

#include "base/error.hpp"

namespace howbig {

ForkedTarget::ForkedTarget()
    : gate_(Descriptor(STDOUT_FILENO)),
      pid_(static_cast<pid_t>(to_integer(join(gate_.receive_words(), "")).value_or(0))) {
  if (pid_ == 0) refuse("the forked process ended before it could start");
}

pid_t ForkedTarget::start(const Launch& launch) const {
  if (const char* problem = confine(pid_, launch)) refuse_errno("the forked process {}", problem);
  Strings words{launch.directory, std::to_string(launch.environment.size())};
  for (const auto& [name, value] : launch.environment) {
    words.push_back(fmt::format("{}={}", name, value));
  }
  words.append_range(launch.command);
  if (!gate_.send_words(words, launch.descriptors)) refuse_errno("cannot start the forked process");
  return pid_;
}

}  // namespace howbig
