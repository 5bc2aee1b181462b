#include "slurm/commands.hpp"

#include <unistd.h>

#include <algorithm>

#include "order/pattern.hpp"

namespace howbig {
namespace {

std::string_view value_in(std::string_view line, std::string_view key) {
  for (const std::string_view word : split(line, " ")) {
    if (word.starts_with(key)) return word.substr(key.size());
  }
  return {};
}

std::string ask_cluster(Strings command, const StringMap& options) {
  return ask_slurm({on_cluster(std::move(command), options)}).out;
}

// scontrol's line for each partition that a job with these options may run in.
Strings partitions_for(const StringMap& options) {
  const auto named = options.find("partition");
  const auto names = split(named != options.end() ? std::string_view(named->second) : "", ",");
  const std::string listing =
      ask_cluster({"scontrol", "--all", "--oneliner", "show", "partition"}, options);
  Strings chosen;
  for (const std::string_view line : split(listing, "\n")) {
    if (names.empty() ? value_in(line, "Default=") == "YES"
                      : std::ranges::contains(names, value_in(line, "PartitionName="))) {
      chosen.emplace_back(line);
    }
  }
  return chosen;
}

}  // namespace

std::optional<std::string> slurm_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? std::optional(value) : std::nullopt;
}

Strings on_cluster(Strings command, const StringMap& options) {
  if (options.contains("clusters")) {
    command.insert(command.begin() + 1, "--clusters=" + options.at("clusters"));
  }
  return command;
}

double pause_after(double waited_seconds) {
  constexpr double kShareOfTheWait = 0.1;
  constexpr double kShortestPause = 2;
  constexpr double kLongestPause = 60;
  return std::clamp(kShareOfTheWait * waited_seconds, kShortestPause, kLongestPause);
}

Captured ask_slurm(Launch launch, std::string_view input) {
  constexpr double kPatienceSeconds = 300;
  Strings unfiltered{"env"};
  for (char* const* entry = environ; launch.command.front() == "squeue" && *entry != nullptr;
       ++entry) {
    const std::string_view setting = *entry;
    if (setting.starts_with("SQUEUE_")) {
      unfiltered.insert(unfiltered.end(),
                        {"-u", std::string(setting.substr(0, setting.find('=')))});
    }
  }
  launch.command.insert(launch.command.begin(), unfiltered.begin(), unfiltered.end());
  return capture(launch, kPatienceSeconds, input);
}

bool is_passing_trouble(std::string_view complaint) {
  static const Pattern kPassing(
      "(?i)MaxSubmit|SubmitJobs?Limit|temporarily|timed out|Unable to contact slurm controller");
  return kPassing.first_line(complaint).has_value();
}

std::optional<double> parse_slurm_time(std::string_view text) {
  const auto fields = split(trim(text), "-:");
  constexpr std::array kUnits{86400.0, 3600.0, 60.0, 1.0};
  // Without days, the first of one or two fields is minutes.
  const std::size_t first = text.contains("-") ? 0 : (fields.size() == 3 ? 1 : 2);
  if (fields.empty() || first + fields.size() > kUnits.size()) return {};
  double seconds = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto number = to_number(fields[i]);
    if (!number) return {};
    seconds += *number * kUnits.at(first + i);
  }
  return seconds;
}

std::optional<double> allowed_seconds(const StringMap& options) {
  std::optional<double> least;
  const auto heed = [&](std::string_view limit) {
    if (const auto seconds = parse_slurm_time(limit)) {
      least = std::min(*seconds, least.value_or(*seconds));
    }
  };
  Strings qualities;
  if (options.contains("qos")) qualities.push_back(options.at("qos"));
  for (const std::string& line : partitions_for(options)) {
    heed(value_in(line, "MaxTime="));
    if (const auto name = value_in(line, "QoS="); name != "N/A") qualities.emplace_back(name);
  }
  for (const std::string& name : qualities) {
    heed(ask_slurm({{"sacctmgr", "--noheader", "--parsable2", "show", "qos", "name=" + name,
                     "format=MaxWall"}})
             .out);
  }
  return least;
}

std::optional<double> allowed_nodes(const StringMap& options) {
  std::optional<double> most;
  for (const std::string& line : partitions_for(options)) {
    const auto total = to_number(value_in(line, "TotalNodes="));
    if (total) {
      most = std::max(most.value_or(0),
                      std::min(*total, to_number(value_in(line, "MaxNodes=")).value_or(*total)));
    }
  }
  return most;
}

bool cancel_if_suspended(const std::string& job, const StringMap& options) {
  const std::string state =
      ask_cluster({"squeue", "--noheader", "--all", "--format=%T", "--jobs=" + job}, options);
  if (!state.contains("SUSPENDED") && !state.contains("STOPPED")) return false;
  ask_cluster({"scancel", job}, options);
  return true;
}

std::string own_job() { return slurm_variable("SLURM_JOB_ID").value_or(""); }

std::optional<double> seconds_left_in_job() {
  return parse_slurm_time(
      ask_slurm({{"squeue", "--noheader", "--all", "--format=%L", "--jobs=" + own_job()}}).out);
}

Strings nodes_of_job() {
  const std::string listing = ask_slurm({{"scontrol", "show", "hostnames"}}).out;
  const auto names = split(listing, "\n");
  return {names.begin(), names.end()};
}

void cancel_own_job() { ask_slurm({{"scancel", own_job()}}); }

std::optional<std::string> requeue_own_job() {
  const Captured reply = ask_slurm({{"scontrol", "requeue", own_job()}});
  return reply.succeeded ? std::nullopt : std::optional(std::string(trim(reply.err)));
}

}  // namespace howbig
