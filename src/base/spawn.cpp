#include "base/spawn.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include <boost/version.hpp>
#if BOOST_VERSION >= 108600
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/posix.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
namespace process = boost::process;
#endif

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/machine.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostCpus = 8192;
using CpuSets = std::array<cpu_set_t, kMostCpus / CPU_SETSIZE>;

// Boost's limit_handles would also close the pipe through which a child reports.
void hide_descriptors() {
  for (const int fd : extra_descriptors()) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
}

void reset_signals() {
  // Straight to the kernel, since the C library refuses to touch the two that it reserves.
  const std::array<std::uint64_t, 4> default_action{};
  for (int signal = 1; signal < NSIG; ++signal) {
    ::syscall(SYS_rt_sigaction, signal, default_action.data(), nullptr, sizeof(std::uint64_t));
  }
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Linux has not enforced this limit since 2.4.25. Unlike a variable, a descriptor or a session, it
// is inherited whatever a program does to tidy up.
constexpr auto kMarkLimit = RLIMIT_LOCKS;

using Resource = decltype(RLIMIT_CORE);

void set_soft_limit(pid_t pid, Resource resource, rlim_t value) {
  rlimit limit{};
  ::prlimit(pid, resource, nullptr, &limit);
  limit.rlim_cur = value;
  ::prlimit(pid, resource, &limit, nullptr);
}

// Runs between fork and exec. Returns what could not be done, with errno set.
const char* set_up_child(const Launch& launch) {
  if (launch.leads == Launch::Leads::session) ::setsid();
  ::prctl(PR_SET_PDEATHSIG, launch.signal_when_orphaned);
  reset_signals();
  if (const char* problem = confine(0, launch)) return problem;
  // Boost's start_dir would run the program here if the directory were missing.
  if (!launch.directory.empty() && ::chdir(launch.directory.c_str()) != 0) {
    return "cannot enter its working directory";
  }
  return nullptr;
}

}  // namespace

std::vector<int> extra_descriptors() {
  std::vector<int> descriptors;
  for (const fs::path& entry : list_folder("/proc/self/fd")) {
    const auto fd = to_integer(entry.filename().native()).value_or(0);
    if (fd > STDERR_FILENO) descriptors.push_back(static_cast<int>(fd));
  }
  return descriptors;
}

Descriptor temporary_file(std::string_view content) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  Descriptor fd(file ? ::fcntl(::fileno(file.get()), F_DUPFD_CLOEXEC, 0) : -1);
  if (!fd || !write_all(fd.get(), content)) refuse_errno("cannot write a temporary file");
  ::lseek(fd.get(), 0, SEEK_SET);
  return fd;
}

// Boost's search_path needs Boost.Filesystem linked, and takes "." as our directory, not the
// child's.
std::optional<fs::path> find_program(const std::string& name, const fs::path& directory,
                                     const StringMap& environment) {
  if (name.contains("/")) return (directory / name).lexically_normal();
  const char* inherited = std::getenv("PATH");
  std::string path = inherited != nullptr ? inherited : "/usr/local/bin:/usr/bin:/bin";
  if (const auto own = environment.find("PATH"); own != environment.end()) path = own->second;
  for (const std::string_view folder : split(path, ":")) {
    fs::path candidate = directory / folder / name;
    if (is_file(candidate) && ::access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return {};
}

const char* confine(pid_t child, const Launch& launch) {
  if (launch.leads == Launch::Leads::group) ::setpgid(child, 0);
  // A limit of 1, unlike 0, also stops a core from being piped to a crash reporter.
  set_soft_limit(child, RLIMIT_CORE, 1);
  if (launch.mark != 0) set_soft_limit(child, kMarkLimit, launch.mark);
  if (!launch.cgroup.empty() &&
      !tell_cgroup(launch.cgroup + "/cgroup.procs", std::to_string(child))) {
    return "cannot enter its cgroup";
  }
  return launch.cpus.empty() || pin_to(launch.cpus, child) ? nullptr : "cannot set its CPUs";
}

std::uint64_t mark_of(pid_t pid) {
  rlimit limit{};
  return ::prlimit(pid, kMarkLimit, nullptr, &limit) == 0 ? limit.rlim_cur : 0;
}

pid_t spawn(const Launch& launch) {
  const std::string& name = launch.command.at(0);
  std::string executable = launch.executable;
  if (executable.empty() && name.contains("/")) executable = name;
  if (executable.empty()) {
    const auto found = find_program(name, launch.directory, launch.environment);
    if (!found) refuse("cannot run {}: it is not on the PATH", name);
    executable = *found;
  }
  // Boost takes the front() of each word, which a checked standard library refuses of an empty one.
  Strings words = launch.command;
  std::ranges::replace(words, std::string(), std::string(1, '\0'));
  const Descriptor nothing = open_file("/dev/null", O_RDWR);
  const auto redirect = [&](std::size_t stream) {
    const int source = launch.descriptors.at(stream);
    return process::posix::fd.bind(static_cast<int>(stream), source < 0 ? nothing.get() : source);
  };
  hide_descriptors();

  // Boost goes on to exec whatever the hook reports, so its failures come through this pipe.
  Pipe trouble;
  const auto in_child = [&](auto& executor) {
    executor.exe = executable.c_str();  // Boost's `exe` would also become argv[0].
    // Boost 1.74's `environment` reads past the end of a short variable when it sets a long one.
    for (const auto& [variable, value] : launch.environment) {
      ::setenv(variable.c_str(), value.c_str(), 1);
    }
    executor.env = ::environ;
    if (const char* problem = set_up_child(launch)) {
      write_all(trouble.write.get(), fmt::format("{}: {}", problem, std::strerror(errno)));
      ::_exit(127);
    }
  };
  const auto reap = [](auto& executor, const std::error_code&) {
    if (executor.pid > 0) ::waitpid(executor.pid, nullptr, 0);
  };
  std::error_code error;
  process::child child(process::args = words, redirect(0), redirect(1), redirect(2),
                       process::extend::on_exec_setup(in_child), process::extend::on_error(reap),
                       error);
  const pid_t pid = child.id();
  child.detach();
  trouble.write.close();
  if (const std::string problem = read_all(trouble.read.get()).value_or(""); !problem.empty()) {
    ::waitpid(pid, nullptr, 0);
    refuse("cannot run {}: {}", name, problem);
  }
  if (error) refuse("cannot run {}: {}", name, error.message());
  return pid;
}

Captured capture(Launch launch, double seconds, std::string_view input) {
  constexpr std::size_t kMostOutput = 256 << 20;
  const Descriptor in = input.empty() ? Descriptor() : temporary_file(input);
  std::array<Pipe, 2> pipes;
  launch.descriptors = {in.get(), pipes[0].write.get(), pipes[1].write.get()};
  const pid_t pid = spawn(launch);
  for (Pipe& pipe : pipes) pipe.write.close();

  std::array<pollfd, 2> open{{{pipes[0].read.get(), POLLIN, 0}, {pipes[1].read.get(), POLLIN, 0}}};
  std::array<std::string, 2> texts;
  std::array<char, 1 << 16> buffer;
  siginfo_t ended{};
  const double deadline = now() + seconds;
  // The helper's own end counts, not its pipes': something that it left behind may hold them.
  for (bool more = true;
       more && now() < deadline && texts[0].size() + texts[1].size() < kMostOutput;) {
    ::waitid(P_PID, static_cast<id_t>(pid), &ended, WEXITED | WNOHANG | WNOWAIT);
    more = ended.si_pid == 0;
    wait_for(open, !more ? 0 : (open[0].fd < 0 ? 0.0002 : 0.02));
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (open[i].revents == 0) continue;
      const ssize_t count = ::read(open[i].fd, buffer.data(), buffer.size());
      if (count > 0) {
        texts[i].append(buffer.data(), static_cast<std::size_t>(count));
        more = true;
      } else {
        open[i].fd = -1;
      }
    }
  }
  ::kill(launch.leads == Launch::Leads::nothing ? pid : -pid, SIGKILL);
  int status = 0;
  ::waitpid(pid, &status, 0);
  return {status == 0, std::move(texts[0]), std::move(texts[1])};
}

Strings shell_command(const std::string& script) {
  return {"bash", "-o", "pipefail", "-c", script};
}

Launch launch_self(Strings arguments) {
  arguments.insert(arguments.begin(), "howbig");
  return {.command = std::move(arguments), .executable = kOwnExecutable};
}

std::vector<int> allowed_cpus() {
  CpuSets sets{};
  std::vector<int> cpus;
  ::sched_getaffinity(0, sizeof sets, sets.data());
  for (std::size_t cpu = 0; cpu < kMostCpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof sets, sets.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

bool pin_to(const std::vector<int>& cpus, pid_t pid) {
  CpuSets sets{};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof sets, sets.data());
  return ::sched_setaffinity(pid, sizeof sets, sets.data()) == 0;
}

}  // namespace howbig
