#include "report/columns.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace howbig {
namespace {

const Strings kResources{resource::kTime, resource::kMemory, resource::kCpu, resource::kGpuMemory};

// Not while there is no pass to tell by.
bool is_never_measured(const Figures& figures, const std::string& name) {
  bool has_passed = false;
  bool is_measured = false;
  figures.for_each_probe([&](const Series&, const Part&, const Probe& probe) {
    has_passed = has_passed || probe.outcome == Outcome::ok;
    is_measured = is_measured || probe.used().contains(name);
  });
  return has_passed && !is_measured;
}

}  // namespace

ColumnChoice::ColumnChoice(const Figures& figures, const Strings& names)
    : metrics_(figures.metrics) {
  std::erase_if(metrics_, [](const std::string& name) { return !is_metric(name); });
  Strings known = kResources;
  std::erase_if(known, [&](const std::string& name) {
    return !names.empty() && is_never_measured(figures, name);
  });
  known.insert(known.end(), {"largest", kGrowth});
  for (const std::string& metric : metrics_) add_once(known, metric);
  for (const Series& series : figures.series) {
    for (const Formula& formula : series.formulas) add_once(known, formula.name);
  }
  // As the budget's options spell them.
  const StringMap synonyms{{"gpu-memory", resource::kGpuMemory}, {"cpu-time", resource::kCpu}};
  for (const std::string& typed : names) {
    const std::string& name = synonyms.contains(typed) ? synonyms.at(typed) : typed;
    if (!std::ranges::contains(known, name)) {
      refuse_option("columns", "no run has '{}'; choose among {}", printable(name),
                    printable(join(known, ", ")));
    }
    add_once(names_, name);
  }
}

Strings ColumnChoice::measured() const {
  Strings names = names_;
  std::erase_if(names, [&](const std::string& name) {
    return !std::ranges::contains(kResources, name) && !std::ranges::contains(metrics_, name);
  });
  return names;
}

Quantity::Quantity(std::string name, double most) : name(std::move(name)), most(most) {
  if (is_bytes(this->name)) {
    unit = memory_unit(most);
  } else if (!is_metric(this->name)) {
    unit = time_unit(most);
  }
}

std::string Quantity::name_in_words(const std::string& name) {
  if (name == resource::kCpu) return "CPU time";
  return name == resource::kGpuMemory ? "GPU memory" : name;
}

std::string Quantity::title() const {
  return is_metric(name) ? name : fmt::format("{} ({})", name_in_words(name), unit.name);
}

}  // namespace howbig
