// Signals, taken from a descriptor so that they wait their turn in a poll loop.
#pragma once

#include <csignal>
#include <optional>

#include "base/files.hpp"

namespace howbig {

/// Puts the process in a known state, whatever it inherited: standard descriptors open, failed
/// writes reported as errors, and a request to stop answered at once with status 128 + signal.
void prepare_process();

/// While one exists, requests to stop (INT, TERM, HUP, QUIT) are held for its owner to act on.
/// Its descriptor also wakes on SIGCHLD and SIGCONT.
class Signals {
 public:
  Signals();
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  int descriptor() const { return descriptor_.get(); }
  /// The first request to stop that has arrived.
  std::optional<int> stop();
  /// How often the process has been continued after a pause.
  int continuations();

 private:
  void collect();

  sigset_t before_{};
  Descriptor descriptor_;
  std::optional<int> stop_;
  int continuations_ = 0;
};

/// "SIGSEGV"
std::string signal_name(int signal);
/// Of a signal that can end a process, in any case and with or without its "SIG".
std::optional<int> signal_named(std::string_view name);

}  // namespace howbig
