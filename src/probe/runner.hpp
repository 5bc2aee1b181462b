// The one door between deciding and the operating system.
#pragma once

#include <functional>
#include <optional>

#include "base/files.hpp"
#include "probe/probe.hpp"

namespace howbig {

struct Assignment {
  int index = 0;
  Size n = 0;
  std::optional<double> seconds_left{};  ///< Of --spend.
};

struct Progress {
  bool preparing = false;
  double seconds = 0;
  double bytes = 0;
};

class Runner {
 public:
  using Listener = std::function<void(const Progress&)>;

  virtual ~Runner() = default;
  virtual Probe run(const Assignment& assignment, const Listener& listener) = 0;
  /// The signal with which howbig was asked to stop, if any.
  virtual std::optional<int> stop_request() = 0;
};

/// Where the head and tail of a probe's "stdout" or "stderr" are kept in a record's folder.
inline fs::path output_path(const fs::path& folder, int index, std::string_view stream) {
  return folder / "output" / (std::to_string(index) + "." + std::string(stream));
}

}  // namespace howbig
