// Runs a study's jobs on this machine, each in a process of its own.
#pragma once

#include "study/jobs.hpp"

namespace howbig {

/// The CPUs of each of `count` jobs that run side by side; hyperthreads of one core stay together.
/// Throws UserError if the machine has too few cores or too little memory for that.
std::vector<std::vector<int>> share_machine(const std::vector<Job>& jobs, std::size_t count);

/// `options` go to each `howbig job`. Throws Stopped after passing a signal on to them.
void run_queue(const fs::path& study, const std::vector<Job>& jobs,
               const std::vector<std::vector<int>>& slots, const Strings& options);

}  // namespace howbig
