#include "base/side_work.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.hpp"
#include "base/process_tree.hpp"
#include "base/spawn.hpp"

namespace howbig {
namespace {

constexpr const char* kOutcomeFile = "outcome";

// Whatever happens, it must not return into the parent's code.
[[noreturn]] void do_side_work(const std::function<std::string()>& work,
                               const fs::path& scratch) try {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A socket or a lock must end when the parent closes it.
  for (const int fd : extra_descriptors()) ::close(fd);
  ::setenv("TMPDIR", scratch.c_str(), 1);
  try {
    write_file(scratch / kOutcomeFile, work());
  } catch (const std::exception& error) {
    write_file(scratch / kOutcomeFile, error.what());
    ::_exit(EXIT_FAILURE);
  }
  ::_exit(EXIT_SUCCESS);
} catch (...) {
  ::_exit(EXIT_FAILURE);
}

}  // namespace

SideWork::SideWork(const std::function<std::string()>& work)
    : scratch_(make_temporary_folder()), pid_(::fork()) {
  if (pid_ < 0) refuse_errno("cannot start a process");
  if (pid_ == 0) do_side_work(work, scratch_.path());
}

SideWork::~SideWork() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

std::optional<SideWork::Outcome> SideWork::take() {
  int status = 0;
  rusage usage{};
  if (pid_ == 0 || ::wait4(pid_, &status, WNOHANG, &usage) == 0) return {};
  pid_ = 0;
  auto text = WIFEXITED(status) ? read_file(scratch_.path() / kOutcomeFile) : std::nullopt;
  const bool succeeded = status == 0 && text;
  return Outcome{succeeded,
                 std::move(text).value_or("the work was cut short; is memory or disk full?"),
                 cpu_seconds_of(usage)};
}

}  // namespace howbig
