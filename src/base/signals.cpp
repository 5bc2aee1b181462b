#include "base/signals.hpp"

#include <fcntl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

struct NamedSignal {
  const char* name;
  int number;
};

constexpr auto kDeadly = std::to_array<NamedSignal>(
    {{"HUP", SIGHUP},   {"INT", SIGINT},       {"QUIT", SIGQUIT}, {"ILL", SIGILL},
     {"TRAP", SIGTRAP}, {"ABRT", SIGABRT},     {"BUS", SIGBUS},   {"FPE", SIGFPE},
     {"KILL", SIGKILL}, {"USR1", SIGUSR1},     {"SEGV", SIGSEGV}, {"USR2", SIGUSR2},
     {"PIPE", SIGPIPE}, {"ALRM", SIGALRM},     {"TERM", SIGTERM}, {"XCPU", SIGXCPU},
     {"XFSZ", SIGXFSZ}, {"VTALRM", SIGVTALRM}, {"PROF", SIGPROF}, {"IO", SIGIO},
     {"PWR", SIGPWR},   {"SYS", SIGSYS}});

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

// Under nohup, a hang-up is meant to change nothing.
bool heeded(int signal) {
  struct sigaction action{};
  ::sigaction(signal, nullptr, &action);
  return signal != SIGHUP || action.sa_handler != SIG_IGN;
}

}  // namespace

void prepare_process() {
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If ignored, children could not be waited for.
  for (const int signal : kStopSignals) {
    if (heeded(signal)) std::signal(signal, [](int received) { ::_exit(128 + received); });
  }
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

Signals::Signals() {
  sigset_t held;
  ::sigemptyset(&held);
  ::sigaddset(&held, SIGCHLD);
  ::sigaddset(&held, SIGCONT);
  for (const int signal : kStopSignals) {
    if (heeded(signal)) ::sigaddset(&held, signal);
  }
  ::sigprocmask(SIG_BLOCK, &held, &before_);
  descriptor_ = Descriptor(::signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!descriptor_) refuse_errno("cannot watch for signals");
}

Signals::~Signals() { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

void Signals::collect() {
  signalfd_siginfo info{};
  while (::read(descriptor_.get(), &info, sizeof info) > 0) {
    const auto signal = static_cast<int>(info.ssi_signo);
    if (signal == SIGCONT) ++continuations_;
    if (signal != SIGCONT && signal != SIGCHLD && !stop_) stop_ = signal;
  }
}

std::optional<int> Signals::stop() {
  collect();
  return stop_;
}

int Signals::continuations() {
  collect();
  return continuations_;
}

std::string signal_name(int signal) {
  const auto* found = std::ranges::find(kDeadly, signal, &NamedSignal::number);
  return found != kDeadly.end() ? fmt::format("SIG{}", found->name)
                                : fmt::format("signal {}", signal);
}

std::optional<int> signal_named(std::string_view name) {
  const std::string word = lower(name);
  for (const NamedSignal& signal : kDeadly) {
    if (lower(signal.name) == (word.starts_with("sig") ? word.substr(3) : word)) {
      return signal.number;
    }
  }
  return {};
}

}  // namespace howbig
