// One answer comes from one order, one program and one kind of machine. These throw UserError
// where more probes would measure something else.
#pragma once

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

/// Of the files that have been read so far.
using Hashes = std::map<fs::path, std::optional<std::string>>;

/// How the order, or a file that it names, differs from the record's. It throws nothing.
std::optional<std::string> change_since(const Record& record, const Order& order, Hashes& hashes);
/// Why the second machine would not measure as the first did, if so. Nor does this.
std::optional<std::string> unlikeness(const Snapshot& then, const Snapshot& now);
void check_same_order(const Record& record, const Order& order);
void check_same_machine(const Record& record, const Snapshot& now);
/// Against another record of the same study.
void check_same_files(const Record& sibling, const Order& order, const Snapshot& now);

}  // namespace howbig
