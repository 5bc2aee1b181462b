#include "supervisor/supervise.hpp"

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "supervisor/watch.hpp"

namespace howbig {

int supervise() {
  ::prctl(PR_SET_NAME, kSupervisorName);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  Signals signals;
  const Channel channel{Socket(Descriptor(STDIN_FILENO))};
  std::optional<OwnedFolder> temporary;  // howbig removes it after the probe, unless it is killed.
  while (const auto delivery = channel.receive_task()) {
    const Task& task = delivery->task;
    Measurement measurement;
    try {
      if (!task.temporary_folder.empty() &&
          (!temporary || temporary->path() != task.temporary_folder)) {
        make_private_folder(task.temporary_folder);
        temporary.emplace(task.temporary_folder);
      }
      measurement = watch(task, channel, signals);
    } catch (const UserError& error) {
      measurement = {.stopped_by = StopCause::launch, .error = error.what()};
    }
    if (signals.stop()) measurement.stopped_by = StopCause::cancelled;
    if (!channel.send(measurement) || measurement.stopped_by == StopCause::cancelled) break;
#ifdef __GLIBC__
    ::malloc_trim(0);  // What it took to watch a large tree would count in the next target's peak.
#endif
  }
  return 0;
}

}  // namespace howbig
