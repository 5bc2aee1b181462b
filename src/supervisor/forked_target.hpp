// A target that was forked from preloaded modules, and waits to be told what to run.
#pragma once

#include "base/socket.hpp"
#include "base/spawn.hpp"

namespace howbig {

class ForkedTarget {
 public:
  /// Waits until it is ready. Both throw UserError, as spawn() does.
  ForkedTarget();
  pid_t start(const Launch& launch) const;

 private:
  Socket gate_;
  pid_t pid_;
};

}  // namespace howbig
