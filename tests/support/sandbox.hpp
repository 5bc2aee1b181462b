// A temporary folder in which to run the real executable.
#pragma once

#include <functional>

#include <fmt/format.h>

#include "base/json.hpp"
#include "base/spawn.hpp"
#include "record/journal.hpp"
#include "support/catch.hpp"

namespace howbig::test {

/// A file of the build, by its path from the build folder.
std::string built(const std::string& path);
inline const std::string kHowbig = built("howbig");
inline const std::string kMisbehave = built("tests/misbehave");

struct Reply {
  int status = 0;
  std::string out;
  std::string err;
  Json json() const { return Json::parse(out); }
};

class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  fs::path operator/(const std::string& name) const { return folder_ / name; }
  std::string read(const std::string& name) const;
  void write(const std::string& name, std::string_view text) const;
  /// An executable sh script.
  void script(const std::string& name, const std::string& body) const;

  /// A bash command line, in which howbig and misbehave are on the PATH.
  Reply run(const std::string& line) const;
  /// Starts one that execs its last command, so that the id is that command's.
  pid_t start(const std::string& line) const;
  /// The exit status, or 128 + the signal.
  static int finish(pid_t pid);

  Record record(const std::string& name = "r") const { return require_record(*this / name); }
  /// Runs size 1 alone, with these options and command, and gives its first probe.
  Probe probe(const std::string& options, const std::string& command);

  /// The live processes that were started from this sandbox.
  std::vector<pid_t> survivors() const;

 private:
  fs::path folder_;
  int probes_ = 0;
};

/// Waits, within reason, for something that another process does.
bool eventually(const std::function<bool()>& condition);

}  // namespace howbig::test
