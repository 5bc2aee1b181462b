// A process that works for howbig between probes, and answers on its standard input.
#pragma once

#include "base/signals.hpp"
#include "base/socket.hpp"
#include "base/spawn.hpp"

namespace howbig {

class Helper {
 public:
  Helper(Launch launch, Signals& signals);
  /// Kills it, as howbig's own death would.
  ~Helper();
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  pid_t pid() const { return pid_; }
  /// Between questions.
  bool is_alive() const { return !socket_.ready(); }
  void tell(const Strings& words) const { socket_.send_words(words); }
  /// No words if it has ended or takes longer, or if howbig is asked to stop.
  Strings ask(const Strings& words, double seconds, std::span<const int> descriptors = {}) const;

 private:
  Helper(Launch launch, Signals& signals, std::pair<Socket, Socket> ends);

  Signals& signals_;
  Socket socket_;
  pid_t pid_;
};

}  // namespace howbig
