#include "order/exit_statuses.hpp"

#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

std::optional<std::int64_t> status_of_signal(std::string_view name) {
  static const std::map<std::string, int> kDeadly{
      {"hup", SIGHUP},   {"int", SIGINT},       {"quit", SIGQUIT}, {"ill", SIGILL},
      {"trap", SIGTRAP}, {"abrt", SIGABRT},     {"bus", SIGBUS},   {"fpe", SIGFPE},
      {"kill", SIGKILL}, {"usr1", SIGUSR1},     {"segv", SIGSEGV}, {"usr2", SIGUSR2},
      {"pipe", SIGPIPE}, {"alrm", SIGALRM},     {"term", SIGTERM}, {"xcpu", SIGXCPU},
      {"xfsz", SIGXFSZ}, {"vtalrm", SIGVTALRM}, {"prof", SIGPROF}, {"io", SIGIO},
      {"pwr", SIGPWR},   {"sys", SIGSYS}};
  const std::string word = lower(name);
  const auto found = kDeadly.find(word.starts_with("sig") ? word.substr(3) : word);
  if (found == kDeadly.end()) return {};
  return 128 + found->second;
}

}  // namespace

std::set<int> parse_statuses(std::string_view text) {
  std::set<int> statuses;
  for (const std::string_view item : split(text, ", ")) {
    const auto status = status_of_signal(item).value_or(to_integer(item).value_or(-1));
    if (status < 0 || status > 255) {
      refuse("'{}' is not an exit status from 0 to 255, or a signal such as SIGABRT", item);
    }
    statuses.insert(static_cast<int>(status));
  }
  if (statuses.empty()) refuse("give a list of exit statuses, such as 10,20");
  return statuses;
}

}  // namespace howbig
