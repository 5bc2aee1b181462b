#include "probe/process_runner.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>

#include "base/clock.hpp"
#include "base/folders.hpp"
#include "base/machine.hpp"
#include "order/secrets.hpp"
#include "probe/classify.hpp"
#include "probe/disk_watch.hpp"
#include "probe/file_watch.hpp"
#include "probe/output.hpp"
#include "probe/preflight.hpp"
#include "probe/remains.hpp"
#include "record/record.hpp"

namespace howbig {
namespace {

// Without --time, a run is given up (never counted as over budget) after a day, or a minute in
// which it used no CPU. A CPU budget says how long a run should take, and shortens both.
constexpr double kBackstop = 86400;
constexpr double kIdleBackstop = 60;
constexpr double kIdlePreparing = 600;
constexpr double kLeastIdleBackstop = 5;

// Slurm signals the target and howbig at nearly the same moment. A target that answers by exiting
// cleanly must not be taken for a pass, so our own signal is given this long to arrive.
constexpr double kSlurmGrace = 0.1;

constexpr const char* kSharedMemoryFolder = "/dev/shm";

double in_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

// A probe's own folders: {dir}, and its TMPDIR, which the supervisor makes.
class Scratch {
 public:
  Scratch(fs::path path, fs::path temporary, bool keep)
      : path_(std::move(path)), temporary_(std::move(temporary)), keep_(keep) {
    remove_tree(path_);  // A killed search may have left one.
    make_folder(path_.parent_path());
    if (::mkdir(path_.c_str(), 0700) != 0) refuse_errno("cannot create {}", path_.string());
  }
  ~Scratch() {
    remove_tree(temporary_);
    if (!keep_) remove_tree(path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  const fs::path& path() const { return path_; }
  const fs::path& temporary() const { return temporary_; }

 private:
  fs::path path_;
  fs::path temporary_;
  bool keep_;
};

// A stopped process does not show who stopped it. If the run that replaces it has one too, it is
// taken to be the target's own habit.
class StoppingHabit {
 public:
  bool excuses(const Measurement& measured) {
    known_ = known_ || (suspected_ && measured.partly_stopped);
    suspected_ = measured.partly_stopped && measured.stopped_by != "paused";
    return known_ || !measured.partly_stopped;
  }

 private:
  bool suspected_ = false;
  bool known_ = false;
};

class ProcessRunner final : public Runner {
 public:
  ProcessRunner(Order order, Placement placement, fs::path folder,
                std::shared_ptr<Launcher> launcher)
      : order_(std::move(order)),
        placement_(std::move(placement)),
        folder_(std::move(folder)),
        launcher_(std::move(launcher)) {}

  ~ProcessRunner() override { ::rmdir((folder_ / "scratch").c_str()); }

  std::optional<int> stop_request() override { return launcher_->signals.stop(); }

  void start(const Assignment& assignment) override { assignment_ = assignment; }
  void cancel(int /*index*/) override {}

  Probe wait_any(const Listener& listener) override {
    const Assignment& assignment = assignment_;
    if (disk_nearly_full(folder_)) {
      refuse("the disk that holds {} is nearly full; make room, then resume", folder_.string());
    }
    const Scratch scratch(folder_ / "scratch" / std::to_string(assignment.index),
                          remains_.name_temporary_folder(), order_.keep);
    const Bindings bindings{assignment.n, order_.seed, scratch.path()};
    Probe probe{.index = assignment.index, .n = assignment.n};
    Task task = common_task(bindings, scratch.temporary());
    disks_ = DiskWatch({folder_, temporary_disk(task), task.launch.directory, kSharedMemoryFolder});
    if (assignment.seconds_left) task.limits["spend"] = *assignment.seconds_left;

    files_.before_probe(bindings);
    const bool prepared = !order_.prepare || prepare(probe, task, bindings, listener);
    files_.before_target(bindings, probe);
    if (prepared) measure(probe, task, bindings, listener);
    files_.after_target(bindings, probe);

    if (std::getenv("SLURM_JOB_ID") != nullptr) wait_for({}, kSlurmGrace);
    if (const auto signal = stop_request()) {
      probe.interrupt(Rule::cancelled, "howbig received " + signal_name(*signal));
    }
    probe.line = redact(probe.line);
    return probe;
  }

 private:
  // The probe's own folder does not exist yet, and --env may name another.
  static fs::path temporary_disk(const Task& task) {
    const fs::path chosen = task.launch.environment.at("TMPDIR");
    return chosen == task.temporary_folder ? chosen.parent_path() : task.launch.directory / chosen;
  }

  Task common_task(const Bindings& bindings, const fs::path& temporary) const {
    Task task{.guarded_folders = {folder_},
              .shmem = {{bindings.dir, temporary}, {kSharedMemoryFolder}},
              .temporary_folder = temporary};
    task.launch.mark = remains_.mark();
    task.launch.directory = order_.working_directory(bindings);
    task.shmem.shared_folders.push_back(task.launch.directory);
    task.launch.environment = {{"TMPDIR", temporary}, {"PWD", task.launch.directory}};
    for (const auto& [name, value] : placement_.environment) {
      task.launch.environment[name] = bindings.fill(value);
    }
    const fs::path disk = temporary_disk(task);
    if (!disk_nearly_full(disk)) task.guarded_folders.push_back(disk);
    task.launch.cpus = order_.policy.cpus;
    if (launcher_->delegation) task.delegated_cgroup = launcher_->delegation->folder();
    return task;
  }

  void add_backstops(Task& task, double idle) const {
    task.limits["backstop"] = order_.backstop.value_or(kBackstop);
    if (!order_.backstop) task.limits["idle"] = idle;
  }

  Measurement supervise(const Task& task, const Descriptor& input, Output& output, bool preparing,
                        const Listener& listener) {
    return launcher_->supervisor.run(
        task, input.get(),
        {std::bind_front(&Output::add, &output, Output::kStdout),
         std::bind_front(&Output::add, &output, Output::kStderr)},
        launcher_->signals, [&](const Measurement& so_far) {
          listener({assignment_.index, preparing, so_far.seconds, so_far.bytes});
        });
  }

  void excuse_full_disk(Probe& probe, const Measurement& measured, const Output& output) const {
    if (probe.outcome == Outcome::failed &&
        disks_.explains_failure(measured.error + output.excerpt(Output::kStdout) +
                                output.excerpt(Output::kStderr))) {
      probe.interrupt(Rule::disk, "it failed, and a disk that it uses was full");
    }
  }

  bool prepare(Probe& probe, Task& common, const Bindings& bindings, const Listener& listener) {
    common.shmem.prepared_since = now(CLOCK_REALTIME);
    Task task = common;
    task.timed = false;
    task.launch.command = shell_command(bindings.fill(*order_.prepare, Syntax::shell));
    add_backstops(task, kIdlePreparing);
    const Criteria none;
    Output output(none);
    Measurement measured =
        supervise(task, open_file("/dev/null", O_RDONLY), output, true, listener);
    probe.prepare_seconds = in_microseconds(measured.seconds);
    if (common.limits.contains("spend")) common.limits["spend"] -= measured.seconds;
    // Many a generator exits 0 after a write has failed, and a cut instance is an easy one.
    if (measured.stopped_by.empty() && disks_.filled()) measured.stopped_by = "disk";
    if (classify_preparation(probe, measured)) return true;
    excuse_full_disk(probe, measured, output);
    probe.exit_code = measured.exit_code;
    probe.signal = measured.signal;
    keep(output, probe.index);
    return false;
  }

  void add_budget(Task& task) const {
    for (const char* resource : {"time", "cpu", "memory", "gpu_memory"}) {
      if (const auto limit = order_.limit(resource)) task.limits[resource] = *limit;
    }
    if (order_.limit("gpu_memory")) task.gpus = placement_.gpus;
    if (order_.limit("time")) return;
    const auto cpu = order_.limit("cpu");
    add_backstops(task,
                  cpu ? std::min(kLeastIdleBackstop + 10 * *cpu, kIdleBackstop) : kIdleBackstop);
    if (cpu && !order_.backstop) task.limits["backstop"] = kIdleBackstop + 20 * *cpu;
  }

  void measure(Probe& probe, Task task, const Bindings& bindings, const Listener& listener) {
    for (const std::string& word : order_.request.command) {
      task.launch.command.push_back(bindings.fill(word));
    }
    add_budget(task);
    task.ok_exit = order_.criteria.ok_exit;
    const fs::path input_path =
        order_.stdin_file ? order_.locate(*order_.stdin_file, bindings) : "/dev/null";
    const Descriptor input = open_input(input_path);
    Output output(order_.criteria);
    Measurement measured{.stopped_by = "launch"};
    if (input) {
      measured = supervise(task, input, output, false, listener);
    } else {
      measured.error = fmt::format("cannot read {}: {}", input_path.string(), std::strerror(errno));
    }
    if (!habit_.excuses(measured)) measured.stopped_by = "paused";

    probe.seconds = in_microseconds(measured.seconds);
    probe.cpu_seconds = in_microseconds(measured.cpu_seconds);
    probe.bytes = std::llround(measured.bytes);
    if (measured.gpu_bytes) probe.gpu_bytes = std::llround(*measured.gpu_bytes);
    probe.gpu_accounting = measured.gpu_accounting;
    probe.exit_code = measured.exit_code;
    probe.signal = measured.signal;
    if (measured.leftovers > 0) probe.leftovers = measured.leftovers;
    probe.enforcement = launcher_->delegation ? "cgroup" : "polling";
    classify(probe, order_, measured, output.finish(probe));
    excuse_full_disk(probe, measured, output);
    keep(output, probe.index);
  }

  void keep(const Output& output, int index) const {
    for (const auto& [stream, name] :
         {std::pair{Output::kStdout, "stdout"}, {Output::kStderr, "stderr"}}) {
      const fs::path path = output_path(folder_, index, name);
      const std::string text = output.excerpt(stream);
      ::unlink(path.c_str());
      if (text.empty()) continue;
      ::mkdir(path.parent_path().c_str(), 0700);
      // Losing an excerpt is no reason to lose the probe; a full disk stops the next one.
      write_all(open_file(path, O_WRONLY | O_CREAT | O_EXCL, 0600).get(), text);
    }
  }

  Assignment assignment_;
  Order order_;
  Placement placement_;
  fs::path folder_;
  std::shared_ptr<Launcher> launcher_;
  Remains remains_{folder_};
  DiskWatch disks_{{}};
  StoppingHabit habit_;
  FileWatch files_{order_};
};

}  // namespace

std::unique_ptr<Runner> make_process_runner(Order order, Placement placement, fs::path folder,
                                            std::shared_ptr<Launcher> launcher) {
  return std::make_unique<ProcessRunner>(std::move(order), std::move(placement), std::move(folder),
                                         std::move(launcher));
}

}  // namespace howbig
