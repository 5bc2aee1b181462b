#include "record/record.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace howbig {

fs::path output_path(const fs::path& folder, int index, std::string_view stream) {
  return folder / "output" / fmt::format("{}.{}", index, stream);
}

// A probe is started a second time, under its own index, when it has waited for a node and got one.
void Record::add(const Started& start) {
  const auto is_again = [&](const Started& other) {
    return other.n == start.n && !other.host.empty() &&
           !std::ranges::contains(start.beside, other.index);
  };
  attempts = std::ranges::any_of(in_flight, is_again) ? attempts + 1 : 1;
  std::erase_if(in_flight, [&](const Started& other) {
    return !std::ranges::contains(start.beside, other.index);
  });
  in_flight.push_back(start);
  started = start;
  result.reset();
}

void Record::add(Probe probe) {
  std::erase_if(in_flight, [&](const Started& start) { return start.index == probe.index; });
  probes.push_back(std::move(probe));
  attempts = 0;
}

void Record::add(Result end) {
  result = std::move(end);
  started.reset();
  in_flight.clear();
  attempts = 0;
}

void Record::add(const Amendment& amendment) {
  for (Probe& probe : probes) {
    const auto is_among = [&](const std::vector<int>& indices) {
      return std::ranges::binary_search(indices, probe.index);
    };
    if (is_among(amendment.changed)) {
      probe.outgrown.reset();
      probe.interrupt(Rule::changed, "its file has changed since");
    } else if (is_among(amendment.raised) && header.budget.contains(probe.limited_by)) {
      probe.outgrown = {probe.limited_by, header.budget.at(probe.limited_by)};
      probe.interrupt(Rule::raised,
                      fmt::format("{}, before the budget was raised", name_of(probe.outcome)));
    } else if (is_among(amendment.retried)) {
      probe.interrupt(Rule::retried, "it failed, and was to be tried again: " + probe.line);
    }
  }
  header.request = amendment.request;
  header.budget = amendment.budget;
  restore_overruns();
  add(Result());
  result.reset();
}

void Record::restore_overruns() {
  std::map<Subject, const Probe*> latest;
  for (const Probe& probe : probes) {
    if (probe.counts()) latest[probe.subject()] = &probe;
  }
  for (Probe& probe : probes) {
    const auto limit = header.budget.find(probe.outgrown ? probe.outgrown->resource : "");
    if (!probe.outgrown || limit == header.budget.end() || limit->second > probe.outgrown->limit) {
      continue;
    }
    if (const auto since = latest.find(probe.subject());
        since != latest.end() && since->second > &probe) {
      continue;
    }
    probe.outcome = overrun_of(limit->first);
    probe.limited_by = limit->first;
    probe.rule = Rule::limit;
    probe.line.clear();
    probe.outgrown.reset();
  }
}

bool Record::has_evidence() const { return std::ranges::any_of(probes, &Probe::counts); }

RunsBySize Record::by_size() const {
  RunsBySize runs;
  for (const Probe& probe : probes) {
    if (probe.counts() && (probe.outcome == Outcome::ok || !probe.is_crowded())) {
      runs[probe.n].push_back(&probe);
    }
  }
  for (auto& [n, own] : runs) {
    if (!std::ranges::all_of(own, &Probe::is_crowded)) {
      std::erase_if(own, std::mem_fn(&Probe::is_crowded));
    }
  }
  return runs;
}

double Record::spent() const {
  double seconds = 0;
  for (const Probe& probe : probes) seconds += probe.spent();
  return seconds;
}

const Snapshot* Record::environment(const std::string& id) const {
  const auto found = std::ranges::find_if(
      environments, [&](const Snapshot& snapshot) { return snapshot.id == id; });
  return found != environments.end() ? &*found : nullptr;
}

const Snapshot* Record::baseline() const {
  for (const Probe& probe : probes) {
    if (probe.counts()) return environment(probe.environment);
  }
  return environments.empty() ? nullptr : &environments.front();
}

const Probe* Record::probe_at(std::optional<Size> n, bool passed) const {
  const auto found = std::ranges::find_if(std::views::reverse(probes), [&](const Probe& probe) {
    return probe.n == n && probe.counts() && (probe.outcome == Outcome::ok) == passed;
  });
  return found != probes.rend() ? &*found : nullptr;
}

bool Record::wrote_to(const std::string& key) const {
  return std::ranges::any_of(
      probes, [&](const Probe& probe) { return std::ranges::contains(probe.changed_files, key); });
}

std::optional<std::string> Record::kept_output(const Probe& probe, std::string_view stream) const {
  constexpr std::size_t kMostKept = 1 << 17;
  const fs::path path = output_path(folder, probe.index, stream);
  if (folder.empty() || is_link(path.parent_path())) return {};
  return read_all(open_regular(path, O_RDONLY).get(), kMostKept);
}

}  // namespace howbig
