// One answer comes from one program: a named file either never changes, or is the probes' own
// product.
//
// Who wrote a file cannot be seen, so it is found by experiment. The probe during which one first
// changes is run again: what is written again is a product, and anything else was edited.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "journal/record.hpp"
#include "order/named_files.hpp"
#include "probe/runner.hpp"

namespace howbig {

class SteadyFiles final : public Runner {
 public:
  /// `snapshot` has the hashes of the files as they are now.
  SteadyFiles(Order order, const Record& record, const Snapshot& snapshot,
              std::unique_ptr<Runner> runner);

  /// Throws UserError if a file was edited.
  Probe run(const Assignment& assignment, const Listener& listener) override;
  std::optional<int> stop_request() override { return runner_->stop_request(); }

 private:
  enum class Nature {
    fixed,
    built,    ///< By --prepare, once, and fixed from then on.
    suspect,  ///< The next probe must write it.
    rebuilt,  ///< By --prepare at the second size, and suspect at the third.
    product,
  };
  struct Known {
    Nature nature = Nature::fixed;
    std::string hash{};
    Stamp stamp{};
    fs::path path{};
    std::optional<Size> written_from{};  ///< A pass of this size or more writes it.
  };

  void recall(const Record& record, const Probe& probe);
  void check_before(const NamedFile& file);
  /// Returns whether the probe is to go on record as having written it.
  bool judge_written(const NamedFile& file, Probe& probe);
  void check_unwritten(const Known& known, const Probe& probe) const;

  Order order_;
  std::unique_ptr<Runner> runner_;
  std::map<std::string, Known> known_;
  std::set<Size> sizes_;  ///< Those that have been measured.
};

}  // namespace howbig
