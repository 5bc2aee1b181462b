// What facts mean, and how two snapshots differ.
#pragma once

#include "record/snapshot.hpp"

namespace howbig {

struct FactChange {
  std::string name;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

std::vector<FactChange> fact_changes(const Snapshot& before, const Snapshot& after);
/// "host.cores: 8 -> 16"
std::string describe(const FactChange& change);

/// The CPU model, cores, RAM, architecture and accelerators.
bool is_hardware(std::string_view fact);
/// Whether, on the same hardware, a program may now run faster or slower, or meet another cap.
bool changes_cost(const FactChange& change);
/// The hash of the executable or of another named file.
bool is_file_hash(std::string_view fact);
/// "AMD EPYC 7B13, 16 cores, 62.8 GiB"; empty if nothing is known.
std::string hardware_summary(const Snapshot& snapshot);

}  // namespace howbig
