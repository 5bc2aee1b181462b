// Everything that happens before the first probe: checks, the snapshot, and a record to write to.
#pragma once

#include <memory>

#include "app/session.hpp"
#include "environment/devices.hpp"
#include "order/order.hpp"

namespace howbig {

struct Launcher;

struct Opening {
  Order order;
  Header header{};    ///< Its kind and its labels; the rest is filled in.
  fs::path folder{};  ///< If empty, a new one under howbig-runs/.
  bool resume = false;
  std::vector<Record> siblings{};  ///< Other records of its study, which must be of the same files.
  fs::path lock_file{};            ///< In a study: where jobs that write the same files take turns.
};

struct Inspection {
  Devices devices;
  Snapshot snapshot;
};

/// Checks that the order can run here. Without `run_describers` nothing of the order is executed.
Inspection inspect(const Order& order, bool run_describers = true);

/// Throws UserError if the record is of another order, or of other files than are there now.
void check_continues(const Record& record, const Order& order);

/// Nothing is created unless every check passes. `launcher` is made if it is null.
Session open_session(Opening opening, std::shared_ptr<Launcher>& launcher, Observer& observer);

/// A new folder under howbig-runs/, named after the time and `name`.
fs::path fresh_folder(const std::string& name);

}  // namespace howbig
