#include "study/slurm_queue.hpp"

#include <unistd.h>

#include "base/sha256.hpp"
#include "slurm/commands.hpp"
#include "slurm/needs.hpp"

namespace howbig {

std::string queue_tag(const fs::path& study) {
  return "howbig-" + sha256(full_path(study).native()).substr(0, 8) + ":";
}

StringMap with_environment(StringMap options) {
  if (auto alias = options.extract("cluster")) options.emplace("clusters", alias.mapped());
  options.merge(options_in_environment());
  return options;
}

Captured list_queue(const StringMap& options) {
  return ask_slurm({on_cluster({"squeue", "--noheader", "--all", "--format=%i|%T|%r|%j",
                                fmt::format("--user={}", ::getuid())},
                               options)});
}

QueuedJobs jobs_listed(std::string_view listing, const fs::path& study) {
  const std::string tag = queue_tag(study);
  QueuedJobs jobs;
  for (const std::string_view line : split(listing, "\n")) {
    const auto at = line.find(tag);
    if (at == line.npos) continue;
    auto fields = split(line.substr(0, at), "|");
    fields.resize(3);
    jobs.emplace(trim(line.substr(at + tag.size())),
                 QueuedJob{std::string(fields[0]), std::string(fields[1]), std::string(fields[2])});
  }
  return jobs;
}

}  // namespace howbig
