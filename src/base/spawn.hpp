// Starting programs. A child inherits no descriptor, signal mask or ignored signal of ours.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {

struct Launch {
  Strings command{};
  std::string executable{};  ///< If empty, the command's first word, looked up as a shell would.
  std::string directory{};
  StringMap environment{};  ///< On top of ours.
  std::vector<int> cpus{};
  std::string cgroup{};
  /// The child's standard input, output and error; -1 stands for /dev/null.
  std::array<int, 3> descriptors{-1, -1, -1};
  /// What the child leads. The leader of a session may not call setpgrp().
  enum class Leads { nothing, group, session } leads = Leads::session;
  int signal_when_orphaned = SIGKILL;
  /// If not 0, a number that the child and all its descendants bear, for mark_of() to read.
  std::uint64_t mark = 0;
};

/// 0 for a process that is gone, or another user's.
std::uint64_t mark_of(pid_t pid);

/// `name` itself (relative to `directory`) if it has a slash, or else the first on the PATH.
std::optional<fs::path> find_program(const std::string& name, const fs::path& directory = {},
                                     const StringMap& environment = {});

/// The caller reaps the child. Throws UserError if the program could not be started.
pid_t spawn(const Launch& launch);

/// Gives a child, or this process for 0, the launch's group, mark, cgroup and CPUs. Returns what
/// could not be done, with errno set.
const char* confine(pid_t child, const Launch& launch);

/// This process's open descriptors, but for the three standard ones.
std::vector<int> extra_descriptors();

/// One without a name, for a child to read or write.
Descriptor temporary_file(std::string_view content = {});

struct Captured {
  bool succeeded = false;
  std::string out;
  std::string err;
};

/// Runs a helper to its end, or for `seconds` at most.
Captured capture(Launch launch, double seconds, std::string_view input = {});

/// A shell that runs `script`, and fails if any command of a pipeline does.
Strings shell_command(const std::string& script);

/// This very executable, even if its file has been replaced since.
inline constexpr const char* kOwnExecutable = "/proc/self/exe";
Launch launch_self(Strings arguments);

std::vector<int> allowed_cpus();
bool pin_to(const std::vector<int>& cpus, pid_t pid = 0);

}  // namespace howbig
