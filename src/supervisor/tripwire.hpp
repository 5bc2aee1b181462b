// Tells whether a file was emptied or written to, even if it holds the same bytes as before.
#pragma once

#include <memory>

#include "base/files.hpp"

namespace howbig {

class Tripwire {
 public:
  /// It is not set if the file has no data or cannot be mapped.
  explicit Tripwire(const Descriptor& file);

  bool is_set() const { return page_ != nullptr; }
  bool was_emptied() const;
  /// By write(), as opposed to touched. True if that cannot be known.
  bool was_written() const;

 private:
  // A private copy of one page of the file, which the kernel drops when it cuts that page off.
  std::shared_ptr<void> page_;
  int watch_ = -1;
};

}  // namespace howbig
