#include "environment/seats.hpp"

#include <algorithm>
#include <cmath>

#include "base/machine.hpp"
#include "base/spawn.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

// By physical core or, if those are too few, one by one.
std::vector<std::vector<int>> cores(const std::vector<int>& pool, std::size_t wanted) {
  std::map<std::string, std::vector<int>> by_core;
  std::vector<std::vector<int>> singly;
  for (const int cpu : pool) {
    const auto siblings =
        read_file(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
    by_core[siblings.value_or(std::to_string(cpu))].push_back(cpu);
    singly.push_back({cpu});
  }
  if (by_core.size() < wanted) return singly;
  std::vector<std::vector<int>> grouped;
  grouped.reserve(by_core.size());
  for (const auto& [siblings, cpus] : by_core) grouped.push_back(cpus);
  std::ranges::sort(grouped);
  return grouped;
}

// What the record's probes have had. One that names none had all that there were.
struct Precedent {
  Precedent(const Record& record, std::size_t all_cpus, std::size_t all_gpus)
      : cpus(all_cpus), gpus(all_gpus) {
    constexpr double kTellingSeconds = 0.05;
    for (const Probe& probe : record.probes) {
      if (!probe.counts()) continue;
      if (!probe.cpus.empty()) cpus = std::min(cpus, parse_cpu_list(probe.cpus).size());
      if (!probe.gpus.empty()) gpus = split(probe.gpus, ",").size();
      const double seconds = std::max(probe.seconds.value_or(0), kTellingSeconds);
      busiest = std::max(busiest, probe.cpu_seconds.value_or(0) / seconds);
    }
  }

  std::size_t cpus;
  std::size_t gpus;
  double busiest = 0;  // The most CPUs that one kept busy.
};

void give_cpus(std::vector<Seat>& seats, const std::vector<int>& pool, const Order& order,
               const Precedent& before) {
  if (seats.size() == 1 && before.cpus == pool.size()) return;
  constexpr double kIncidentalCpus = 0.2;
  const auto shares =
      share_cpus(pool, seats.size(), static_cast<std::size_t>(order.policy.threads.value_or(1)));
  const std::size_t each =
      std::min(before.cpus, std::ranges::min(shares, {}, std::ranges::size).size());
  if (each < before.cpus && before.busiest > static_cast<double>(each) + kIncidentalCpus) {
    refuse_option("jobs",
                  "each probe would have {} CPU(s), and this search's have kept {:.1f} busy; run "
                  "fewer at once, or start a new search with --from this one",
                  each, before.busiest);
  }
  for (std::size_t i = 0; i < seats.size(); ++i) {
    seats[i].cpus = shares[i];
    seats[i].cpus.resize(each);
    std::ranges::sort(seats[i].cpus);
  }
}

void give_gpus(std::vector<Seat>& seats, const Devices& devices, std::size_t each) {
  const std::vector<Gpu>& gpus = devices.gpus;
  if (each == 0 || each * seats.size() > gpus.size()) {
    refuse_option("jobs",
                  "each probe needs {} GPU(s) of its own, and there are {}; list more with --gpu, "
                  "or run fewer at once",
                  std::max<std::size_t>(each, 1), gpus.size());
  }
  const auto visible = devices.environment.find(kVisibleGpus);
  const auto names =
      split(visible != devices.environment.end() ? std::string_view(visible->second) : "", ",");
  for (std::size_t i = 0; i < each * seats.size(); ++i) {
    Seat& seat = seats[i / each];
    seat.gpus.push_back(gpus[i].index);
    if (each == gpus.size()) continue;
    if (gpus[i].name != gpus[i % each].name || gpus[i].bytes != gpus[i % each].bytes) {
      refuse_option(
          "gpu",
          "one answer comes from one kind of device, and {} is not like {}; list only alike ones",
          gpus[i].name, gpus[i % each].name);
    }
    const std::string name = names.empty() ? std::to_string(gpus[i].index) : std::string(names[i]);
    std::string& list = seat.environment[kVisibleGpus];
    list = i % each == 0 ? name : fmt::format("{},{}", list, name);
    seat.environment.insert(kGpusInBusOrder);
  }
}

}  // namespace

std::vector<std::vector<int>> share_cpus(const std::vector<int>& pool, std::size_t count,
                                         std::size_t least) {
  const auto available = cores(pool, count * least);
  if (available.size() / least < count) {
    refuse_option(
        "jobs", "with {}, each job needs {} CPU(s) of its own, and there are {}; run fewer at once",
        count, least, available.size());
  }
  std::vector<std::vector<int>> shares(count);
  const std::size_t each = available.size() / count;
  for (std::size_t i = 0; i < each * count; ++i) {
    shares[i / each].insert(shares[i / each].end(), available[i].begin(), available[i].end());
  }
  return shares;
}

void check_room(double bytes, std::size_t count) {
  const double available = MemorySupply().available();
  if (bytes <= available) return;
  refuse_option(
      "jobs",
      "with {}, the memory budgets come to {} together, and {} is available; run fewer at once",
      count, format_bytes(bytes), format_bytes(available));
}

std::vector<Seat> seats_for(const Order& order, const Devices& devices, const Record& record) {
  std::vector<Seat> seats(static_cast<std::size_t>(order.workers.jobs), {devices.environment});
  if (const auto bytes = order.limit(resource::kMemory); bytes && seats.size() > 1) {
    check_room(*bytes * order.workers.jobs, seats.size());
  }
  const std::vector<int> pool = order.policy.cpus.empty() ? allowed_cpus() : order.policy.cpus;
  const Precedent before(record, pool.size(), devices.gpus.size());
  give_cpus(seats, pool, order, before);
  if (!devices.gpus.empty()) {
    give_gpus(seats, devices,
              record.has_evidence() ? before.gpus : devices.gpus.size() / seats.size());
  }
  return seats;
}

}  // namespace howbig
