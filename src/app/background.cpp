#include "app/background.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "app/exit.hpp"
#include "base/spawn.hpp"

namespace howbig {

// Its log is a file and no pipe, which would fill up, or break when this process ends.
void Background::start(const fs::path& record, Strings words, bool outlives) {
  std::erase_if(children_,
                [&](const Child& child) { return child.record == record && child.pid == 0; });
  Descriptor log = temporary_file();
  words.emplace_back("--quiet");
  Launch launch = launch_self(std::move(words));
  launch.directory = folder_;
  launch.descriptors = {-1, -1, log.get()};
  launch.signal_when_orphaned = outlives ? 0 : SIGTERM;
  children_.push_back({record, spawn(launch), std::move(log)});
}

void Background::ask_to_stop(const fs::path& record) const {
  for (const Child& child : children_) {
    if (child.record == record && child.pid != 0) ::kill(child.pid, SIGTERM);
  }
}

void Background::terminate(const fs::path& record) {
  ask_to_stop(record);
  std::erase_if(children_, [&](const Child& child) {
    if (child.record == record && child.pid != 0) ::waitpid(child.pid, nullptr, 0);
    return child.record == record;
  });
}

// One that was stopped has only that to say.
void Background::reap() {
  children_.remove_if([](Child& child) {
    int status = 0;
    if (child.pid == 0 || ::waitpid(child.pid, &status, WNOHANG) == 0) return false;
    child.pid = 0;
    child.has_refused = WEXITSTATUS(status) == kRefused;
    return !WIFEXITED(status) || WEXITSTATUS(status) > kUnfinished ||
           ::lseek(child.log.get(), 0, SEEK_END) == 0;
  });
}

Background::News Background::news_of(const fs::path& record) const {
  constexpr std::size_t kMostLetters = 8192;
  News news;
  for (const Child& child : children_) {
    if (child.record != record) continue;
    news.is_running = news.is_running || child.pid != 0;
    std::string log(kMostLetters, '\0');
    log.resize(static_cast<std::size_t>(
        std::max(::pread(child.log.get(), log.data(), log.size(), 0), 0L)));
    news.has_refused = news.has_refused || child.has_refused;
    news.messages += log;
  }
  return news;
}

}  // namespace howbig
