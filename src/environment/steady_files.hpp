// One answer comes from one program: a named file either never changes, or is the probes' own
// product.
//
// Who wrote a file cannot be seen, so it is found by experiment. The probe during which one first
// changes is run again. What is written again, by that probe or by the next pass of a new size, is
// a product, and anything else was edited.
#pragma once

#include <map>
#include <set>

#include "order/named_files.hpp"
#include "record/record.hpp"

namespace howbig {

/// Its checks throw UserError if a file was edited.
class SteadyFiles {
 public:
  /// `snapshot` has the hashes of the files as they are now.
  SteadyFiles(Order order, const Record& record, const Snapshot& snapshot);

  void check_before_probe();
  /// Leaves only products in the probe's changed files, and interrupts it if it must run again.
  void check_after(Probe& probe);
  /// No verdict may be given while a change is unexplained.
  void check_before_verdict() const;

 private:
  enum class Nature {
    fixed,
    built,    ///< By --prepare, once, and fixed from then on.
    suspect,  ///< It changed, and has yet to be written again.
    product,
  };
  struct Known {
    Nature nature = Nature::fixed;
    std::string hash{};
    Stamp stamp{};
    fs::path path{};
    std::optional<Size> written_from{};  ///< A pass of a new size from here on writes it.
  };

  void recall(const Record& record, const Probe& probe);
  /// Returns whether the probe is to go on record as having written it.
  bool judge_written(const NamedFile& file, Probe& probe);
  void check_unwritten(const Known& known, const Probe& probe) const;

  Order order_;
  std::map<std::string, Known> known_;
  std::set<Size> sizes_;          ///< Those that have been measured.
  std::optional<Size> repeated_;  ///< The latest that was interrupted.
};

}  // namespace howbig
