// The supervisor: a second, small process that launches and watches each probe.
//
// It is a process of its own so that it can kill the tree when howbig is killed, and a fresh one
// because the kernel counts the launcher's size in the peak memory of whatever it launches.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>

#include "supervisor/watch.hpp"

namespace howbig {

class Channel;

/// The argument that makes the howbig executable act as the supervisor, by calling serve().
inline constexpr std::string_view kSupervisorArgument = "--supervise";
int serve();

class Supervisor {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  Supervisor();
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Runs the task with `input` as its standard input and its two streams sent to the sinks. A
  /// request to stop on `signals` cancels it.
  Measurement run(const Task& task, int input, const std::array<Sink, 2>& sinks, Signals& signals,
                  const OnProgress& on_progress);

 private:
  void start();
  void finish();

  std::unique_ptr<Channel> channel_;
  pid_t pid_ = 0;
};

}  // namespace howbig
