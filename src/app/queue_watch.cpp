#include "app/queue_watch.hpp"

#include "base/clock.hpp"
#include "base/error.hpp"
#include "slurm/commands.hpp"
#include "study/slurm_queue.hpp"

namespace howbig {

const QueueWatch::Listing& QueueWatch::latest(const StringMap& slurm, double stirred_at) {
  const StringMap options = with_environment(slurm);
  auto& [listing, asking, asked_at] =
      clusters_[options.contains("clusters") ? options.at("clusters") : ""];
  if (auto answer = asking ? asking->take() : std::nullopt) {
    asking.reset();
    if (answer->succeeded) {
      listing = {std::move(answer->text), "", asked_at};
    } else {
      listing.trouble = std::move(answer->text);
    }
  }
  if (!asking && now() >= asked_at + pause_after(now() - stirred_at)) {
    asked_at = now();
    asking.emplace([&] {
      if (!find_program("squeue")) refuse("this machine has no squeue");
      const Captured reply = list_queue(options);
      if (!reply.succeeded) refuse("{}", trim(reply.err));
      return reply.out;
    });
  }
  return listing;
}

}  // namespace howbig
