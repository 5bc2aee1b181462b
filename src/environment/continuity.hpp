// One answer comes from one order, one program and one kind of machine. These throw UserError
// where more probes would measure something else.
#pragma once

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

/// The order, and the files that it names.
void check_same_order(const Record& record, const Order& order);
/// Why the second machine would not measure as the first did, if so. It alone throws nothing.
std::optional<std::string> unlikeness(const Snapshot& then, const Snapshot& now);
void check_same_machine(const Record& record, const Snapshot& now);
/// Against another record of the same study.
void check_same_files(const Record& sibling, const Order& order, const Snapshot& now);

}  // namespace howbig
