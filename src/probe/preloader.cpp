#include "probe/preloader.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "probe/preloader_script.hpp"
#include "supervisor/supervise.hpp"

namespace howbig {
namespace {

constexpr double kLongestImport = 1800;
// From this share of a limit, it matters just what the imports are charged.
constexpr double kTellingShare = 0.01;
constexpr const char* kReportName = ".howbig-preload";

bool bears_on_time(const ImportCost& cost, const TaskLimits& limits) {
  return cost.seconds > kTellingShare * std::min(limits.time, limits.cpu);
}

}  // namespace

void ImportCost::take_from(TaskLimits& limits) const {
  limits.time -= seconds;
  limits.cpu -= cpu_seconds;
}

void ImportCost::add_to(Measurement& measured) const {
  measured.seconds += seconds;
  measured.cpu_seconds += cpu_seconds;
  if (!measured.running) measured.bytes = std::max(measured.bytes, peak_bytes);
}

Preloader::Preloader(const Order& order, fs::path temporary, SupervisorPool& supervisors,
                     Signals& signals)
    : order_(order),
      supervisors_(supervisors),
      signals_(signals),
      temporary_(std::move(temporary)) {
  make_private_folder(temporary_.path());
}

Strings Preloader::ask(const Strings& words, double seconds,
                       std::span<const int> descriptors) const {
  Strings answer = python_->ask(words, seconds, descriptors);
  if (answer.empty()) {
    refuse("{}", python_->is_alive() ? "the imports take too long"
                                     : "Python ended before it could be forked");
  }
  if (answer.front() == "cold") refuse("{}", printable(answer.back()));
  return answer;
}

void Preloader::load(const char* verb, const Strings& modules, const TaskLimits& limits) {
  Strings words{verb};
  words.append_range(modules);
  const Strings answer = ask(words, std::min({limits.time, limits.spend, kLongestImport}));
  const auto figure = [&](std::size_t place) { return to_number(answer.at(place)).value(); };
  if (figure(1) != python_->pid()) {
    refuse("{} does not become Python, but runs it as a child", interpreter_.front());
  }
  cost_.seconds += figure(2);
  cost_.cpu_seconds += figure(3);
  cost_.peak_bytes = figure(4);
  if (bears_on_time(cost_, limits) || cost_.peak_bytes > kTellingShare * limits.memory) {
    cost_.weighty_parts.assign(answer.begin() + 5, answer.end());
  }
}

void Preloader::start(const Task& task, const PythonCommand& command) {
  Launch launch = task.launch;
  launch.command = interpreter_ = command.interpreter;
  launch.command.insert(launch.command.end(), {"-c", kPreloaderScript});
  launch.command.append_range(command.program);
  if (order_.varies(order_.cwd)) {
    launch.environment["PWD"] = launch.directory = order_.request.directory;
  }
  if (!order_.policy.environment.contains("TMPDIR")) {
    launch.environment["TMPDIR"] = temporary_.path();
  }
  launch.mark = 0;
  python_.reset();
  // Python's clock is ours, so its first answer counts from here.
  cost_ = {.seconds = -now()};
  has_parts_ = false;
  python_.emplace(std::move(launch), signals_);
  load("load", order_.preload, task.limits);
}

void Preloader::get_ready(const Task& task, const PythonCommand& command) {
  for (const auto& [name, value] : order_.policy.environment) {
    if (order_.varies(value) && name != "TMPDIR") {
      refuse(
          "--env {} differs from probe to probe, and an import may read it; pass it as an argument",
          name);
    }
  }
  if (python_ && command.interpreter != interpreter_) {
    refuse("the words before the script differ from probe to probe");
  }
  if (!python_) start(task, command);
  if (parts_ && !has_parts_) {
    try {
      load("parts", *parts_, task.limits);
      // All that is charged has now been read once, and is in the disk's cache.
      if (bears_on_time(cost_, task.limits)) {
        start(task, command);
        load("parts", *parts_, task.limits);
      }
    } catch (const UserError&) {
      start(task, command);  // Each probe can still load those for itself.
    }
    has_parts_ = true;
  }
  const TaskLimits& limits = task.limits;
  if (cost_.seconds >= limits.time || cost_.cpu_seconds >= limits.cpu ||
      cost_.peak_bytes > limits.memory) {
    refuse("the imports alone are over budget");
  }
}

std::optional<Preloader::Fork> Preloader::fork(Task& task, const Bindings& bindings, Probe& probe) {
  if (is_cold_) return {};
  const double began = now();
  std::optional<Fork> fork;
  try {
    const auto command = python_command(order_, bindings);
    if (!command) refuse("the command does not run Python at this size");
    get_ready(task, *command);
    auto [ours, theirs] = Socket::connected();
    const std::string& executable = supervisors_.executable();
    const Strings answer =
        ask({"fork", fs::path(task.temporary_folder) / kReportName, parts_ ? "" : "learn",
             replace_all(executable, "/proc/self/", fmt::format("/proc/{}/", ::getpid())),
             kSupervisorName, std::string(kSupervisorArgument)},
            kLongestImport, std::array{theirs.descriptor()});
    fork = {supervisors_.adopt(std::stoi(answer.at(1)), std::move(ours)), cost_};
    task.forked = true;
    task.launch.command = command->program;
    cost_.take_from(task.limits);
  } catch (const UserError& error) {
    give_up(probe, error.what());
  }
  probe.preload_seconds = now() - began;
  task.limits.spend -= *probe.preload_seconds;
  return fork;
}

void Preloader::hear(Probe& probe, const ImportCost& charged, const fs::path& temporary) {
  const auto report = read_file(temporary / kReportName);
  const auto lines = split(report ? std::string_view(*report) : "", "\n");
  if (lines.size() == 2 && lines.front() == "cold") {
    give_up(probe, printable(lines.back()));
    probe.interrupt(Rule::preload, "it is run again without --preload");
  } else if (!parts_ && probe.outcome == Outcome::ok) {
    // The report also tells which of the named modules were used.
    std::erase_if(parts_.emplace(lines.begin(), lines.end()), [&](const std::string& part) {
      return std::ranges::contains(order_.preload, part);
    });
  } else {
    drop_unused(probe, charged.weighty_parts, lines);
  }
}

void Preloader::drop_unused(Probe& probe, Strings parts,
                            const std::vector<std::string_view>& used) {
  const bool may_be_their_doing =
      is_duration(probe.limited_by) || probe.limited_by == resource::kMemory;
  std::erase_if(parts, [&](const std::string& part) { return std::ranges::contains(used, part); });
  // What is named stays, but a target that imports it after its peak never holds both.
  const auto is_named = [&](const std::string& part) {
    return std::ranges::contains(order_.preload, part);
  };
  if (const auto named = std::ranges::find_if(parts, is_named);
      named != parts.end() && probe.limited_by == resource::kMemory) {
    give_up(probe, fmt::format("the target ran out of memory before it used {}", *named));
    probe.interrupt(Rule::preload, "it is run again without --preload");
    return;
  }
  std::erase_if(parts, is_named);
  if (parts.empty() || (probe.outcome != Outcome::ok && !may_be_their_doing)) return;
  for (const std::string& part : parts) {
    if (std::erase(*parts_, part) > 0) python_.reset();
  }
  if (may_be_their_doing) {
    probe.interrupt(Rule::preload, fmt::format("it was charged for {}, which it had not used",
                                               printable(parts.front())));
  }
}

void Preloader::give_up(Probe& probe, const std::string& why) {
  if (!signals_.stop()) probe.cold = why;
  is_cold_ = true;
  python_.reset();
}

}  // namespace howbig
