// Everything that happens before the first probe: checks, the snapshot, and a record to write to.
#pragma once

#include "app/session.hpp"
#include "environment/devices.hpp"

namespace howbig {

struct Destination {
  fs::path out{};  ///< If empty, a new folder under howbig-runs/.
  bool resume = false;

  /// Throws UserError if there is nothing to resume.
  void check() const;
  /// `out`, or else a new folder that is named after the time and `name`.
  fs::path folder(const std::string& name) const;
};

void options(auto& each, Is<Destination> auto& destination) {
  each(destination.out, form::kFolder,
       {Group::record, "out", "the record's folder (default: new, under howbig-runs/)"});
  each(destination.resume, form::kFlag,
       {Group::record, "resume", "start, continue or print the record in --out"});
}

struct Opening {
  Order order;
  Header header{};  ///< Its kind and its labels; the rest is filled in.
  Destination destination{};
  std::vector<Record> siblings{};  ///< Other records of its study, which must be of the same files.
  fs::path lock_file{};            ///< As for a session.
  StringMap slurm{};               ///< Options for its nodes, if it has any.
};

struct Inspection {
  Devices devices;
  Snapshot snapshot;
};

/// Checks that the order can run here. Without `run_describers` nothing of the order is executed.
Inspection inspect(const Order& order, bool run_describers = true);

/// Throws UserError unless the opening may go on with this record, on some machine.
void check_resumable(const Record& record, const Opening& opening);

/// Nothing is created unless every check passes.
Session open_session(Opening opening, Context& context);

}  // namespace howbig
