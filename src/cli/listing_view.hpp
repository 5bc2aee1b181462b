// Presents a folder of records.
#pragma once

#include "app/listing.hpp"
#include "cli/command.hpp"

namespace howbig {

void show_status(const Listing& listing, const Display& display);

}  // namespace howbig
