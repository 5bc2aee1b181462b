// Work that a copy of this process does, while this one goes on. It changes nothing in here.
#pragma once

#include <functional>

#include "base/folders.hpp"

namespace howbig {

class SideWork {
 public:
  struct Outcome {
    bool succeeded = false;
    std::string text;  ///< What the work returned, or else what it threw.
    double cpu_seconds = 0;
  };

  /// For a process with one thread. Throws UserError.
  explicit SideWork(const std::function<std::string()>& work);
  /// Ends the work if it is not done.
  ~SideWork();
  SideWork(const SideWork&) = delete;
  SideWork& operator=(const SideWork&) = delete;

  /// Gives it once, when the work is done, and never waits.
  std::optional<Outcome> take();

 private:
  OwnedFolder scratch_;  // Its temporary files, which it may be ended too soon to remove.
  pid_t pid_;
};

}  // namespace howbig
