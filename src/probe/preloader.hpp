// --preload: a Python process that has done the target's imports, and from which probes are forked.
//
// Each fork comes with a supervisor of its own as its parent, so it is watched like any target.
// preloader.py is the other side.
#pragma once

#include "base/folders.hpp"
#include "order/python_command.hpp"
#include "probe/helper.hpp"
#include "probe/supervisors.hpp"

namespace howbig {

/// What a forked probe is charged for.
struct ImportCost {
  double seconds = 0;
  double cpu_seconds = 0;
  double peak_bytes = 0;
  /// The modules that bear on a limit, and must not be charged to a probe that does without them.
  Strings weighty_parts{};

  void take_from(TaskLimits& limits) const;
  void add_to(Measurement& measured) const;
};

class Preloader {
 public:
  struct Fork {
    SupervisorPool::Lease supervisor;
    ImportCost cost;
  };

  /// `temporary` is a free name for a folder.
  Preloader(const Order& order, fs::path temporary, SupervisorPool& supervisors, Signals& signals);

  /// Makes the task one for the fork. Nothing if probes are to run cold, which `probe` then says
  /// the first time. Time spent on imports goes there too.
  std::optional<Fork> fork(Task& task, const Bindings& bindings, Probe& probe);
  /// Takes in what a forked target has left in its TMPDIR, which may void it.
  void hear(Probe& probe, const ImportCost& charged, const fs::path& temporary);

 private:
  void start(const Task& task, const PythonCommand& command);
  void load(const char* verb, const Strings& modules, const TaskLimits& limits);
  Strings ask(const Strings& words, double seconds, std::span<const int> descriptors = {}) const;
  void get_ready(const Task& task, const PythonCommand& command);
  void drop_unused(Probe& probe, Strings parts, const std::vector<std::string_view>& used);
  void give_up(Probe& probe, const std::string& why);

  const Order& order_;
  SupervisorPool& supervisors_;
  Signals& signals_;
  OwnedFolder temporary_;
  std::optional<Helper> python_;
  Strings interpreter_;
  ImportCost cost_;
  std::optional<Strings> parts_;  // What the first pass loaded of those modules.
  bool has_parts_ = false;
  bool is_cold_ = false;
};

}  // namespace howbig
