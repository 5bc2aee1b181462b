#include "environment/describers.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/nvml.hpp"
#include "environment/detect.hpp"
#include "order/pattern.hpp"
#include "order/secrets.hpp"

namespace howbig {
namespace {

constexpr double kPatienceSeconds = 20;
constexpr std::size_t kLongestDescription = 8192;

std::optional<std::string> git(const fs::path& folder, const Strings& arguments) {
  // Neither take locks nor start the file monitor that the checkout's configuration may name.
  Launch launch{.command = {"git", "--no-optional-locks", "-c", "core.fsmonitor=false"},
                .directory = folder};
  launch.command.append_range(arguments);
  Captured captured = capture(launch, kPatienceSeconds);
  return captured.succeeded ? std::optional(std::move(captured.out)) : std::nullopt;
}

// A token can sit before the @ or in the query.
std::string without_credentials(std::string url) {
  const std::size_t scheme = url.find("://");
  const std::size_t host = scheme == url.npos ? 0 : scheme + 3;
  if (const std::size_t at = url.rfind('@'); at != url.npos && at >= host) {
    url.erase(host, at + 1 - host);
  }
  return redact(url.substr(0, url.find_first_of("?#")));
}

}  // namespace

std::optional<fs::path> checkout_root(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path at = folder; at.has_relative_path(); at = at.parent_path()) {
    if (fs::exists(at / ".git", ignored)) return at;
  }
  return {};
}

void describe_git(Facts& facts, const fs::path& folder) {
  if (!checkout_root(folder) || !find_program("git")) return;
  const auto status = git(folder, {"status", "--porcelain=v2", "--branch", "--untracked-files=no"});
  const auto revision = status ? field(*status, "# branch.oid") : std::nullopt;
  if (!revision || revision == "(initial)") return;
  const auto lines = split(*status, "\n");
  const bool dirty = std::ranges::any_of(lines, [](auto line) { return line[0] != '#'; });
  note(facts, "target.git.revision", revision, "git");
  note(facts, "target.git.dirty", dirty ? "true" : "false", "git");
  if (const auto url = git(folder, {"config", "--get", "remote.origin.url"})) {
    note(facts, "target.git.remote", without_credentials(std::string(trim(*url))), "git");
  }
}

void describe_cmake(Facts& facts, const fs::path& executable) {
  fs::path folder = executable.parent_path();
  for (int up = 0; up < 2 && !is_file(folder / "CMakeCache.txt"); ++up) {
    folder = folder.parent_path();
  }
  const std::string cache = read_file(folder / "CMakeCache.txt").value_or("");
  const auto entry = [&](const std::string& key) {
    const std::string_view typed = field(cache, "CMAKE_" + key).value_or("=");
    return redact(std::string(typed.substr(typed.find('=') + 1)));
  };
  const std::string type = entry("BUILD_TYPE");
  note(facts, "target.cmake.build_type", type, "cmake");
  for (const std::string language : {"C", "CXX", "Fortran", "CUDA"}) {
    const std::string compiler = entry(language + "_COMPILER");
    if (compiler.empty()) continue;
    std::string of_type = type;
    std::ranges::transform(type, of_type.begin(),
                           [](char c) { return static_cast<char>(std::toupper(c)); });
    const std::string flags =
        entry(language + "_FLAGS") + " " + entry(fmt::format("{}_FLAGS_{}", language, of_type));
    note(facts, fmt::format("target.cmake.{}_compiler", lower(language)), compiler, "cmake");
    note(facts, fmt::format("target.cmake.{}_flags", lower(language)), trim(flags), "cmake");
  }
}

void describe_gpus(Facts& facts) {
  for (int position = 0; const Gpu& gpu : installed_gpus()) {
    const std::string prefix = fmt::format("host.gpu.{}.", position++);
    note(facts, prefix + "name", gpu.name, "nvidia");
    if (gpu.bytes > 0) note(facts, prefix + "memory", fmt::format("{:.0f}", gpu.bytes), "nvidia");
  }
  note(facts, "system.gpu_driver", gpu_driver_version(), "nvidia");
}

void describe_with(Snapshot& snapshot, const std::string& name, const Launch& launch) {
  const Captured captured = capture(launch, kPatienceSeconds);
  // Some programs print their version on standard error.
  const std::string text =
      redact(std::string(trim(captured.out.empty() ? captured.err : captured.out)))
          .substr(0, kLongestDescription);
  if (!captured.succeeded || text.empty()) {
    snapshot.warnings.push_back(fmt::format("--describe {} failed or printed nothing", name));
    return;
  }
  static const Pattern kPair(R"(^([\w.-]+)=)");
  const auto lines = split(text, "\n");
  Facts described;
  if (std::ranges::all_of(lines, [](auto line) { return kPair.matches(line); })) {
    for (const std::string_view line : lines) {
      const std::string_view key = kPair.capture(line);
      if (looks_secret(key)) continue;
      note(described, fmt::format("{}.{}", name, key), trim(line.substr(key.size() + 1)), name);
    }
  } else {
    note(described, name, text, name);
  }
  snapshot.facts.merge(described);  // It cannot replace what was detected.
}

}  // namespace howbig
