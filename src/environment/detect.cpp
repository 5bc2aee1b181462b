#include "environment/detect.hpp"

#include <gnu/libc-version.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fmt/format.h>

#include "base/machine.hpp"
#include "base/spawn.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

std::string text_of(const fs::path& file, std::size_t most = 1 << 16) {
  return std::string(trim(read_file(file, most).value_or("")));
}

std::optional<std::string> whole(std::optional<double> number, double scale = 1) {
  return number ? std::optional(fmt::format("{:.0f}", *number * scale)) : std::nullopt;
}

std::optional<std::string_view> on_or_off(const std::string& flag, std::string_view on) {
  if (flag.empty()) return {};
  return flag == on ? "on" : "off";
}

// Of "always [madvise] never".
std::optional<std::string> selected(const std::string& choices) {
  const std::size_t open = choices.find('[');
  if (open == choices.npos) return {};
  return choices.substr(open + 1, choices.find(']') - open - 1);
}

void detect_host(Facts& facts, const fs::path& root) {
  utsname names{};
  ::uname(&names);
  const char* node = std::getenv("SLURMD_NODENAME");
  note(facts, "host.name", node != nullptr ? node : names.nodename);
  note(facts, "host.architecture", names.machine);
  note(facts, "system.kernel", names.release);
  // The first processor is enough, and reading them all is slow on a large machine.
  note(facts, "host.cpu", field(text_of(root / "proc/cpuinfo", 2048), "model name"));
  note(facts, "host.cores", std::to_string(::sysconf(_SC_NPROCESSORS_ONLN)));
  const std::string memory = text_of(root / "proc/meminfo");
  note(facts, "host.memory", whole(number_field(memory, "MemTotal"), 1024));
  note(facts, "system.swap", whole(number_field(memory, "SwapTotal"), 1024));
}

void detect_system(Facts& facts, const fs::path& root) {
  const std::string release = text_of(root / "etc/os-release");
  if (const auto name = field(release, "PRETTY_NAME")) {
    note(facts, "system.os", replace_all(std::string(*name), "\"", ""));
  }
  note(facts, "system.libc", fmt::format("glibc {}", ::gnu_get_libc_version()));
  const fs::path cpus = root / "sys/devices/system/cpu";
  note(facts, "system.governor", text_of(cpus / "cpu0/cpufreq/scaling_governor"));
  note(facts, "system.turbo", on_or_off(text_of(cpus / "cpufreq/boost"), "1"));
  note(facts, "system.turbo", on_or_off(text_of(cpus / "intel_pstate/no_turbo"), "0"));
  note(facts, "system.smt", on_or_off(text_of(cpus / "smt/active"), "1"));
  note(facts, "system.huge_pages",
       selected(text_of(root / "sys/kernel/mm/transparent_hugepage/enabled")));
}

std::optional<double> cgroup_cpus() {
  std::optional<double> least;
  for (const fs::path& group : cgroup_chain("cpu")) {
    const std::string quota = text_of(group / "cpu.max") + " " +
                              text_of(group / "cpu.cfs_quota_us") + " " +
                              text_of(group / "cpu.cfs_period_us");
    const auto words = split(quota, " ");
    if (words.size() != 2 || !(to_number(words[0]) > 0 && to_number(words[1]) > 0)) continue;
    const double cpus = *to_number(words[0]) / *to_number(words[1]);
    least = std::min(cpus, least.value_or(cpus));
  }
  return least;
}

std::optional<fs::path> find_cpu_thermometer() {
  for (const fs::path& sensor : list_folder("/sys/class/hwmon")) {
    if (matches_any({"coretemp", "k10temp", "zenpower", "cpu_thermal"}, text_of(sensor / "name"))) {
      return sensor / "temp1_input";
    }
  }
  return {};
}

}  // namespace

void note(Facts& facts, const std::string& name, const std::optional<std::string_view>& value,
          std::string_view source) {
  if (!value || value->empty()) return;
  const auto integer = to_integer(*value);
  const bool is_number = integer && std::to_string(*integer) == *value;
  facts[name] = {is_number ? Scalar(*integer) : Scalar(printable(*value, true)),
                 std::string(source)};
}

void detect_machine(Facts& facts, const fs::path& root) {
  detect_host(facts, root);
  detect_system(facts, root);
}

void detect_process(Facts& facts) {
  note(facts, "process.affinity", format_cpu_list(allowed_cpus()));
  note(facts, "process.cgroup.memory", whole(MemorySupply().cgroup_limit()));
  if (const auto cpus = cgroup_cpus()) note(facts, "process.cgroup.cpus", fmt::to_string(*cpus));
  for (const auto& [name, resource] : {std::pair{"address_space", RLIMIT_AS},
                                       {"data", RLIMIT_DATA},
                                       {"stack", RLIMIT_STACK},
                                       {"cpu", RLIMIT_CPU},
                                       {"file_size", RLIMIT_FSIZE},
                                       {"open_files", RLIMIT_NOFILE}}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0) continue;
    note(facts, fmt::format("process.rlimit.{}", name),
         limit.rlim_cur == RLIM_INFINITY ? "unlimited" : std::to_string(limit.rlim_cur));
  }
}

std::map<std::string, Scalar, std::less<>> current_conditions(int cpu) {
  std::map<std::string, Scalar, std::less<>> conditions;
  const std::string load = text_of("/proc/loadavg");
  if (const auto value = to_number(load.substr(0, load.find(' ')))) conditions["load"] = *value;
  const auto kilohertz = to_integer(
      text_of(fmt::format("/sys/devices/system/cpu/cpu{}/cpufreq/scaling_cur_freq", cpu)));
  if (kilohertz) conditions["frequency_mhz"] = *kilohertz / 1000;
  static const auto kThermometer = find_cpu_thermometer();
  if (const auto millidegrees = kThermometer ? to_integer(text_of(*kThermometer)) : std::nullopt) {
    conditions["temperature_c"] = *millidegrees / 1000;
  }
  return conditions;
}

}  // namespace howbig
