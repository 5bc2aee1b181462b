#include "probe/tasks.hpp"

#include "base/machine.hpp"

namespace howbig {
namespace {

// Without --time, a run is given up (never counted as over budget) after a day, or a minute in
// which it used no CPU. A CPU budget says how long a run should take, and shortens both.
constexpr double kBackstop = 86400;
constexpr double kIdleBackstop = 60;
constexpr double kIdlePreparing = 600;
constexpr double kLeastIdleBackstop = 5;
constexpr double kBackstopPerCpuSecond = 20;
constexpr double kIdlePerCpuSecond = 10;

constexpr const char* kSharedMemoryFolder = "/dev/shm";

// The probe's own folder does not exist yet, and --env may name another.
fs::path temporary_disk(const Task& task) {
  const fs::path chosen = task.launch.environment.at("TMPDIR");
  return chosen == task.temporary_folder ? chosen.parent_path() : task.launch.directory / chosen;
}

void set_backstops(TaskLimits& limits, const Order& order, double in_all, double idle) {
  limits.backstop = order.backstop.value_or(in_all);
  if (!order.backstop) limits.idle = idle;
}

}  // namespace

Task common_task(const ProbeSite& site, const Seat& seat, const Bindings& bindings,
                 const fs::path& temporary) {
  const fs::path directory = site.order.working_directory(bindings);
  Task task{.launch = {.directory = directory,
                       .environment = {{"TMPDIR", temporary}, {"PWD", directory}},
                       .cpus = seat.cpus.empty() ? site.order.policy.cpus : seat.cpus,
                       .mark = site.remains.mark()},
            .guarded_folders = {site.folder},
            .shmem = {{bindings.dir, temporary}, {kSharedMemoryFolder, directory}},
            .temporary_folder = temporary,
            .delegated_cgroup = site.launcher->delegation.folder()};
  for (const auto& [name, value] : seat.environment) {
    task.launch.environment[name] = bindings.fill(value);
  }
  const fs::path disk = temporary_disk(task);
  if (!disk_nearly_full(disk)) task.guarded_folders.push_back(disk);
  return task;
}

Task preparation_task(Task common, const ProbeSite& site, const Bindings& bindings) {
  common.launch.command = shell_command(bindings.fill(*site.order.prepare, Syntax::shell));
  common.timed = false;
  set_backstops(common.limits, site.order, kBackstop, kIdlePreparing);
  return common;
}

Task target_task(Task common, const ProbeSite& site, const Seat& seat, const Bindings& bindings) {
  const Order& order = site.order;
  common.launch.command = order.command(bindings);
  common.ok_exit = order.criteria.ok_exit;
  if (order.limit(resource::kGpuMemory)) common.gpus.devices = seat.gpus;
  TaskLimits& limits = common.limits;
  limits.time = order.limit(resource::kTime).value_or(HUGE_VAL);
  limits.cpu = order.limit(resource::kCpu).value_or(HUGE_VAL);
  limits.memory = order.limit(resource::kMemory).value_or(HUGE_VAL);
  limits.gpu_memory = order.limit(resource::kGpuMemory).value_or(HUGE_VAL);
  if (!order.limit(resource::kTime)) {
    set_backstops(
        limits, order,
        std::isfinite(limits.cpu) ? kIdleBackstop + kBackstopPerCpuSecond * limits.cpu : kBackstop,
        std::min(kLeastIdleBackstop + kIdlePerCpuSecond * limits.cpu, kIdleBackstop));
  }
  return common;
}

std::vector<fs::path> disks_of(const Task& task, const ProbeSite& site) {
  return {site.folder, temporary_disk(task), task.launch.directory, kSharedMemoryFolder};
}

}  // namespace howbig
