// Slurm's commands, and what they print.
#pragma once

#include <optional>

#include "base/spawn.hpp"

namespace howbig {

/// Nothing if it is unset or empty.
std::optional<std::string> slurm_variable(const std::string& name);
inline bool is_in_slurm_job() { return slurm_variable("SLURM_JOB_ID").has_value(); }

/// The command, for the cluster that a job's options name.
Strings on_cluster(Strings command, const StringMap& options);

/// Seconds until the controller is asked again: ever more, as it serves everyone.
double pause_after(double waited_seconds);

/// Runs a command, unmoved by the variables with which people filter and format squeue's output.
Captured ask_slurm(Launch launch, std::string_view input = {});

/// Whether a complaint is of the kind that passes: a full queue, or a controller that is busy.
bool is_passing_trouble(std::string_view complaint);

/// Slurm's "2-12:00:00", "90" or "1:30". Nothing for "UNLIMITED" and the like.
std::optional<double> parse_slurm_time(std::string_view text);
/// The time that a job with these options may have, by its partitions and their QOS and its own.
std::optional<double> allowed_seconds(const StringMap& options);
/// And how many nodes.
std::optional<double> allowed_nodes(const StringMap& options);

bool cancel_if_suspended(const std::string& job, const StringMap& options);

/// These are of the job that this process is in.
std::string own_job();
std::optional<double> seconds_left_in_job();
Strings nodes_of_job();
void cancel_own_job();
/// Returns Slurm's complaint, if it would not.
std::optional<std::string> requeue_own_job();

}  // namespace howbig
