// One answer comes from one order, one program and one kind of machine. These throw UserError
// where more probes would measure something else.
#pragma once

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

/// Of the files that have been read so far.
using Hashes = std::map<fs::path, std::optional<std::string>>;

/// How the order differs from what it was. This and the next throw nothing.
std::optional<std::string> order_change(const Request& then, const Order& order);
/// Which file that the order names differs from the record's.
std::optional<std::string> file_change(const Record& record, const Order& order, Hashes& hashes);
/// Why the second machine would not measure as the first did, if so. Nor does this throw.
std::optional<std::string> unlikeness(const Snapshot& then, const Snapshot& now);
void check_same_order(const Record& record, const Order& order);
void check_same_machine(const Record& record, const Snapshot& now);
/// Against another record of the same study.
void check_same_files(const Record& sibling, const Order& order, const Snapshot& now);

}  // namespace howbig
