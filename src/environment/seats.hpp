// Divides a machine between the probes, or the jobs, that run side by side.
#pragma once

#include "environment/devices.hpp"
#include "order/seat.hpp"
#include "record/record.hpp"

namespace howbig {

/// `count` equal shares of the pool, of at least `least` CPUs; hyperthreads of one core stay
/// together where they can. Throws UserError if there are too few.
std::vector<std::vector<int>> share_cpus(const std::vector<int>& pool, std::size_t count,
                                         std::size_t least);

/// Throws UserError unless these memory budgets, of so many runs at once, fit together.
void check_room(double bytes, std::size_t count);

/// One for each of the order's workers, as like those of the record's probes as they must be for
/// one answer. Throws UserError if the machine cannot give that.
std::vector<Seat> seats_for(const Order& order, const Devices& devices, const Record& record);

}  // namespace howbig
