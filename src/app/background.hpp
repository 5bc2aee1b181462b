// Commands of howbig's own, run beside this process.
#pragma once

#include <list>

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {

class Background {
 public:
  /// What became of the latest commands about a record.
  struct News {
    bool is_running = false;
    bool has_refused = false;
    std::string messages{};  ///< Their warnings and errors.
  };

  /// They run in this folder.
  explicit Background(fs::path folder) : folder_(std::move(folder)) {}

  /// Unless it `outlives` this process, it is stopped when that ends.
  void start(const fs::path& record, Strings words, bool outlives = true);
  void ask_to_stop(const fs::path& record) const;
  /// The same, and returns once they have ended.
  void terminate(const fs::path& record);
  /// Collects those that have ended.
  void reap();
  News news_of(const fs::path& record) const;

 private:
  struct Child {
    fs::path record;
    pid_t pid;  // 0 once it has ended.
    Descriptor log;
    bool has_refused = false;
  };

  fs::path folder_;
  std::list<Child> children_;
};

}  // namespace howbig
