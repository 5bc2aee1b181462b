#include "study/slurm.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/sha256.hpp"
#include "base/spawn.hpp"

namespace howbig {
namespace {

constexpr double kPatienceSeconds = 300;
// Beyond the budget: time for --prepare and the cheap probes, and memory for howbig and its guard.
constexpr double kSpareMinutes = 5;
constexpr double kSpareMebibytes = 256;
constexpr double kSpareShare = 1.1;

std::string ask(const Launch& launch, std::string_view input = {}) {
  const Captured captured = capture(launch, kPatienceSeconds, input);
  if (!captured.succeeded) refuse("{} failed: {}", launch.command.front(), trim(captured.err));
  return captured.out;
}

}  // namespace

Strings sbatch_options(const Job& job, const StringMap& chosen) {
  const Needs needs = needs_of(job);
  StringMap options = chosen;
  options.insert({{"nodes", "1"},
                  {"ntasks", "1"},
                  {"cpus-per-task", std::to_string(needs.cpus)},
                  {"exclusive", "true"}});
  if (!chosen.contains("no-requeue")) options.emplace("requeue", "true");
  if (needs.seconds) {
    options.emplace("time",
                    fmt::format("{:.0f}", std::ceil(std::round(kSpareShare * *needs.seconds) / 60 +
                                                    kSpareMinutes)));
  }
  if (needs.bytes && !chosen.contains("mem-per-cpu")) {
    // A share of the memory is a share of the node's, all of which 0 asks for.
    options.emplace("mem",
                    needs.is_share
                        ? "0"
                        : fmt::format("{:.0f}M", std::ceil(kSpareShare * *needs.bytes / (1 << 20) +
                                                           kSpareMebibytes)));
  }
  if (needs.gpus > 0 && !chosen.contains("gpus")) {
    options.emplace("gres", fmt::format("gpu:{}", needs.gpus));
  }
  Strings arguments;
  for (const auto& [name, value] : options) {
    if (value != "false") {
      arguments.push_back(value == "true" ? "--" + name : fmt::format("--{}={}", name, value));
    }
  }
  return arguments;
}

Slurm::Slurm(const fs::path& study, StringMap options)
    : study_(full_path(study)),
      options_(std::move(options)),
      tag_("howbig-" + sha256(study_.native()).substr(0, 8) + ":") {
  if (!find_program("sbatch") || !find_program("squeue")) {
    refuse_option(
        "slurm", "it needs sbatch and squeue on the PATH; for another scheduler, use --print-jobs");
  }
}

std::set<std::string> Slurm::queued() const {
  std::set<std::string> names;
  const std::string listing = ask({{"squeue", "--noheader", "--all", "--format=%j"}});
  for (const std::string_view name : split(listing, "\n")) {
    if (name.starts_with(tag_)) names.emplace(trim(name.substr(tag_.size())));
  }
  return names;
}

std::string Slurm::submit(const Job& job) const {
  const fs::path logs = study_ / "slurm";
  make_folder(logs);
  Launch launch{
      .command = {"sbatch", "--parsable", "--job-name=" + tag_ + job.name, "--output=/dev/null"},
      .directory = logs};
  for (std::string& option : sbatch_options(job, options_)) {
    launch.command.push_back(std::move(option));
  }
  // With exec, Slurm's signals reach howbig rather than a shell. The script opens the log itself,
  // since Slurm would expand any % in the path to it.
  const std::string id = ask(
      launch, fmt::format("#!/bin/sh\nexec {} >>{} 2>&1\n", shell_line(job_command(study_, job)),
                          shell_quote((logs / (job.name + ".log")).native())));
  return std::string(trim(id.substr(0, id.find(';'))));
}

}  // namespace howbig
