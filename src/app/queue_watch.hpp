// Keeps an eye on Slurm's queue, without ever waiting for its controller.
#pragma once

#include <cmath>

#include "base/side_work.hpp"

namespace howbig {

class QueueWatch {
 public:
  struct Listing {
    std::string text{};     ///< Slurm's latest answer.
    std::string trouble{};  ///< Why there is no later one.
    double asked_at = -HUGE_VAL;
  };

  /// The latest for the cluster of a study's [slurm]. Slurm is asked again soon after the study
  /// has been `stirred_at`, and then ever more rarely.
  const Listing& latest(const StringMap& slurm, double stirred_at);

 private:
  struct Watched {
    Listing listing;
    std::optional<SideWork> asking;
    double asked_at = -HUGE_VAL;
  };

  std::map<std::string, Watched> clusters_;
};

}  // namespace howbig
