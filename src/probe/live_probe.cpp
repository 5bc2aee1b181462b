#include "probe/live_probe.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.hpp"
#include "order/secrets.hpp"
#include "probe/preflight.hpp"
#include "record/record.hpp"

namespace howbig {
namespace {

double in_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

fs::path made_afresh(fs::path folder) {
  remove_tree(folder);  // A killed search may have left one.
  make_folder(folder.parent_path());
  make_private_folder(folder);
  return folder;
}

void keep_excerpt(const fs::path& path, std::string_view text) {
  ::unlink(path.c_str());
  if (text.empty()) return;
  ::mkdir(path.parent_path().c_str(), 0700);
  // Losing an excerpt is no reason to lose the probe; a full disk stops the next one.
  write_all(open_file(path, O_WRONLY | O_CREAT | O_EXCL, 0600).get(), text);
}

}  // namespace

LiveProbe::LiveProbe(ProbeSite& site, std::size_t seat, const Assignment& assignment)
    : site_(site),
      seat_(seat),
      probe_{.index = assignment.index,
             .n = assignment.n,
             .seed = assignment.seed,
             .file = assignment.file},
      scratch_(made_afresh(site.scratch() / std::to_string(assignment.index)), site.order.keep),
      temporary_(site.remains.name_temporary_folder()) {
  common_.limits.spend = assignment.seconds_left.value_or(HUGE_VAL);
  if (const Seat& own = site.placement.seats[seat]; !own.cpus.empty()) {
    probe_.cpus = format_cpu_list(own.cpus);
    probe_.gpus = fmt::to_string(fmt::join(own.gpus, ","));
  }
  if (assignment.watch_writes) {
    written_.emplace();
    site.writes->follow(bindings_);
  }
  preparing_ ? start_preparation() : start_target();
}

void LiveProbe::attend(const Runner::Listener& listener) {
  auto measured = supervisor_->attend();
  if (!measured) return;
  if (imports_) imports_->add_to(*measured);
  if (measured->running) return listener({index(), preparing_, measured->seconds, measured->bytes});
  preparing_ ? finish_preparation(*measured) : finish_target(*measured);
}

void LiveProbe::add_written(const std::set<std::string>& files) {
  constexpr std::size_t kMostFiles = 1000;
  if (!written_) return;
  for (const std::string& file : files) {
    if (written_->size() < kMostFiles) written_->insert(file);
  }
}

void LiveProbe::cancel(std::string why) {
  cancellation_ = std::move(why);
  supervisor_->cancel();
}

Probe LiveProbe::result() const {
  Probe probe = probe_;
  if (cancellation_) probe.interrupt(Rule::cancelled, *cancellation_);
  // For less of its time than this, company cannot have cost it the width of a proof.
  constexpr double kLeastCompany = 0.02;
  probe.beside_others = company_ > kLeastCompany * probe.seconds.value_or(0);
  probe.line = redact(probe.line);
  if (written_) probe.wrote.emplace(written_->begin(), written_->end());
  return probe;
}

void LiveProbe::start_preparation() {
  static const Criteria kNone;
  if (site_.order.limit(resource::kGpuMemory)) {
    for (const unsigned device : site_.placement.seats[seat_].gpus) {
      site_.launcher->gpus.release(device);
    }
  }
  common_.shmem.prepared_since = now(CLOCK_REALTIME);
  supervisor_->begin(preparation_task(common_, site_, bindings_), open_file("/dev/null", O_RDONLY),
                     output_.emplace(kNone), site_.launcher->signals);
}

void LiveProbe::finish_preparation(Measurement measured) {
  preparing_ = false;
  probe_.prepare_seconds = in_microseconds(measured.seconds);
  common_.limits.spend -= measured.seconds;
  // Many a generator exits 0 after a write has failed, and a cut instance is an easy one.
  if (!measured.stopped_by && disks_.filled()) measured.stopped_by = StopCause::disk;
  if (classify_preparation(probe_, measured)) return start_target();
  files_.before_target(probe_);
  end(measured);
}

void LiveProbe::start_target() {
  const Order& order = site_.order;
  files_.before_target(probe_);
  output_.emplace(order.criteria);
  const fs::path path = order.stdin_file ? order.locate(*order.stdin_file, bindings_) : "/dev/null";
  if (const Descriptor input = open_input(path)) {
    Task task = target_task(common_, site_, site_.placement.seats[seat_], bindings_);
    if (!order.preload.empty()) fork_target(task);
    if (!task.gpus.devices.empty()) {
      gpu_.emplace(task, probe_.n, site_.launcher->gpus, site_.gpu_habits);
    }
    supervisor_->begin(std::move(task), input, *output_, site_.launcher->signals);
  } else {
    finish_target(
        {.stopped_by = StopCause::launch,
         .error = fmt::format("cannot read {}: {}", path.string(), std::strerror(errno))});
  }
}

void LiveProbe::fork_target(Task& task) {
  Launcher& launcher = *site_.launcher;
  if (!site_.preloader) {
    site_.preloader = std::make_unique<Preloader>(
        site_.order, site_.remains.name_temporary_folder(), launcher.supervisors, launcher.signals);
  }
  auto fork = site_.preloader->fork(task, bindings_, probe_);
  probe_.preload_seconds = in_microseconds(probe_.preload_seconds.value_or(0));
  if (!fork) return;
  imports_ = fork->cost;
  probe_.import_seconds = in_microseconds(fork->cost.seconds);
  if (site_.order.prepare) task.temporary_folder.clear();
  keeper_of_temporary_ = std::exchange(supervisor_, std::move(fork->supervisor));
}

void LiveProbe::finish_target(Measurement measured) {
  if (!site_.habits[seat_].excuses(measured)) measured.stopped_by = StopCause::paused;
  if (measured.stopped_by == StopCause::inferred_memory &&
      !site_.inferred_overruns.insert(probe_.n).second) {
    measured.stopped_by = StopCause::memory;
  }
  probe_.seconds = in_microseconds(measured.seconds);
  probe_.cpu_seconds = in_microseconds(measured.cpu_seconds);
  probe_.bytes = std::llround(measured.bytes);
  if (measured.gpu_bytes) probe_.gpu_bytes = std::llround(*measured.gpu_bytes);
  if (measured.gpu_accounting) {
    probe_.gpu_accounting =
        measured.gpu_accounting == GpuAccounting::process ? GpuSource::process : GpuSource::device;
  }
  if (measured.leftovers > 0) probe_.leftovers = measured.leftovers;
  probe_.enforcement =
      common_.delegated_cgroup.empty() ? Enforcement::polling : Enforcement::cgroup;
  classify(probe_, site_.order, measured, output_->finish(probe_));
  if (imports_) site_.preloader->hear(probe_, *imports_, temporary_.path());
  if (gpu_) gpu_->judge(probe_, measured);
  gpu_.reset();
  end(measured);
}

void LiveProbe::end(const Measurement& measured) {
  probe_.exit_code = measured.exit_code;
  probe_.signal = measured.signal;
  const std::string out = output_->excerpt(Output::kStdout);
  const std::string err = output_->excerpt(Output::kStderr);
  if (probe_.outcome == Outcome::failed && disks_.explains_failure(measured.error + out + err)) {
    probe_.interrupt(Rule::disk, "it failed, and a disk that it uses was full");
  }
  keep_excerpt(output_path(site_.folder, index(), "stdout"), out);
  keep_excerpt(output_path(site_.folder, index(), "stderr"), err);
  files_.after_target(probe_);
  ended_at_ = now();
}

}  // namespace howbig
