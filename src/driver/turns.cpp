#include "driver/turns.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/sha256.hpp"
#include "order/named_files.hpp"

namespace howbig {
namespace {

Strings visibly_written(const std::string& script) {
  Strings names = redirected_to(script, false);
  const Strings words = script_words(script);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "-o" || words[i - 1] == "tee") names.push_back(words[i]);
  }
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("/dev/") && !name.starts_with("/dev/shm/");
  });
  return names;
}

struct flock stretch_for(const fs::path& path, int type) {
  const auto start = std::stoll(sha256(path.native()).substr(0, 7), nullptr, 16);
  return {static_cast<short>(type), SEEK_SET, start, 1, 0};
}

class Turns final : public Runner {
 public:
  Turns(const SharedWrites& writes, fs::path lock_file, std::unique_ptr<Runner> runner)
      : lock_file_(std::move(lock_file)), runner_(std::move(runner)) {
    stretches_.push_back(stretch_for(writes.folder, writes.anything ? F_WRLCK : F_RDLCK));
    for (const fs::path& file : writes.files) stretches_.push_back(stretch_for(file, F_WRLCK));
  }

  Probe run(const Assignment& assignment, const Listener& listener) override {
    Descriptor turn;
    while (!stop_request() && !(turn = try_for_turn())) wait_for({}, 0.05);
    return runner_->run(assignment, listener);
  }

  std::optional<int> stop_request() override { return runner_->stop_request(); }

 private:
  // All the locks or none, so that no two jobs wait for each other.
  Descriptor try_for_turn() const {
    Descriptor file = open_regular(lock_file_, O_RDWR | O_CREAT);
    for (struct flock stretch : stretches_) {
      if (file && ::fcntl(file.get(), F_OFD_SETLK, &stretch) == 0) continue;
      if (!file || (errno != EAGAIN && errno != EACCES)) {
        refuse_errno("cannot lock {}", lock_file_.string());
      }
      return {};
    }
    return file;
  }

  fs::path lock_file_;
  std::vector<struct flock> stretches_;
  std::unique_ptr<Runner> runner_;
};

}  // namespace

SharedWrites::SharedWrites(const Order& order)
    : folder(full_path(fs::path(order.request.directory) / order.cwd)) {
  const std::string command = join(order.request.command, "\n");
  const std::string prepare = order.prepare.value_or("");
  Strings names = visibly_written(prepare);
  if (order.prepare && !mentions_scratch(prepare) && !mentions_scratch(order.cwd)) {
    anything = names.empty();
    // What both name may be how the one hands its work to the other.
    const Strings arguments = script_words(command + "\n" + order.stdin_file.value_or(""));
    for (const std::string& word : script_words(prepare)) {
      if (contains(word, ".") && std::ranges::count(arguments, word) > 0) names.push_back(word);
    }
  }
  for (const Strings& more : {visibly_written(command), order.output_files}) {
    names.insert(names.end(), more.begin(), more.end());
  }
  for (const std::string& name : names) {
    if (mentions_scratch(name) || name.starts_with('$')) continue;
    if (name.starts_with('/') || !mentions_scratch(order.cwd))
      files.insert(full_path(folder / name));
  }
}

std::unique_ptr<Runner> taking_turns(const SharedWrites& writes, const fs::path& lock_file,
                                     std::unique_ptr<Runner> runner) {
  if (writes.files.empty() && !writes.anything) return runner;
  return std::make_unique<Turns>(writes, lock_file, std::move(runner));
}

}  // namespace howbig
