#include "report/figures.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "environment/facts.hpp"
#include "order/units.hpp"
#include "report/mixtures.hpp"
#include "report/series.hpp"

namespace howbig {
namespace {

using Positions = std::map<std::pair<std::string, std::string>, std::size_t>;

Strings metrics_of(const Figures& figures) {
  std::set<std::string> names;
  figures.for_each_probe([&](const Series&, const Part&, const Probe& probe) {
    for (const auto& [name, value] : probe.metrics) names.insert(name);
  });
  return {names.begin(), names.end()};
}

void warn_of_builds(Figures& figures, const Parts& parts, const Positions& positions) {
  std::map<std::string, Parts> by_tool;
  for (const Part* part : parts) by_tool[part->cell.tool].push_back(part);
  for (const auto& [tool, own] : by_tool) {
    for (const auto& [key, users] : differing_files(own)) {
      const std::string warning = fmt::format(
          "this tool's records were measured with different {} ({} differs), so its figures "
          "are not of one program",
          key == fact::kExecutable ? "builds" : "builds or input files", key);
      for (const Part* user : users) {
        Series& series = figures.series[positions.at({user->cell.model, tool})];
        series.mixed_builds = true;
        add_once(series.warnings, warning);
      }
    }
  }
}

void note_conditions(Figures& figures, const std::vector<const Record*>& records) {
  Strings budgets;
  Strings machines;
  for (const Record* record : records) {
    if (!record->header.budget.empty()) add_once(budgets, format_budget(record->header.budget));
    if (const Snapshot* snapshot = record->baseline()) {
      add_once(machines, hardware_summary(*snapshot));
    }
  }
  if (budgets.size() == 1) figures.conditions.push_back("Budget: " + budgets.front() + ".");
  if (budgets.size() > 1) figures.caveats.push_back("Budgets differ: " + join(budgets, "; ") + ".");
  figures.mixed_hardware = hardware_differs(records);
  if (figures.mixed_hardware) {
    figures.caveats.push_back(
        "Mixed hardware, so the figures are not comparable: " + join(machines, "; ") + ".");
  } else if (!machines.empty()) {
    figures.conditions.push_back("Machine: " + machines.front() + ".");
  }
}

void note_ties(Figures& figures) {
  for (auto& rivals : figures.by_model()) {
    const std::string model = rivals.front()->model;
    std::erase_if(rivals, [](const Series* series) {
      return !series->limit || !series->limit->is<verdict::Estimated>();
    });
    Strings ties;
    for (auto one = rivals.begin(); one != rivals.end(); ++one) {
      for (auto other = one + 1; other != rivals.end(); ++other) {
        if ((*one)->limit->interval()->overlaps(*(*other)->limit->interval())) {
          ties.push_back((*one)->tool + " and " + (*other)->tool);
        }
      }
    }
    if (ties.empty()) continue;
    if (ties.size() > 1 && 2 * ties.size() == rivals.size() * (rivals.size() - 1)) {
      ties = {"all of them"};
    }
    figures.ties.push_back(fmt::format(
        "{} cannot be told apart, as their intervals overlap: {}.",
        model.empty() ? "These limits" : "On " + model + ", these limits", join(ties, "; ")));
  }
}

std::string with_full_stop(const std::string& text) {
  return text.ends_with('?') || text.ends_with('.') ? text : text + ".";
}

// A warning about the machine is in every record: it is given once, with all whom it concerns.
void gather_warnings(Figures& figures) {
  std::map<std::string, std::size_t> places;
  for (const Series& series : figures.series) {
    for (const std::string& warning : series.warnings) {
      const auto [place, is_new] = places.emplace(warning, figures.warnings.size());
      if (is_new) figures.warnings.push_back({warning, {}});
      figures.warnings[place->second].second.push_back(series.place);
    }
  }
}

std::string sentence_of(const Figures& figures, const Warning& warning, std::size_t most_named) {
  const auto& [text, concerned] = warning;
  if (concerned.size() > most_named) return "Warning: " + with_full_stop(text);
  Strings names;
  for (const std::size_t place : concerned) names.push_back(figures.series[place].name());
  return fmt::format("Warning for {}: {}", join(names, ", "), with_full_stop(text));
}

void add_footnotes(Figures& figures) {
  constexpr std::size_t kMostNamed = 2;  // The marks say who the rest are.
  for (const Warning& warning : figures.warnings) {
    const std::string sentence = sentence_of(figures, warning, kMostNamed);
    for (const std::size_t place : warning.second) {
      figures.series[place].footnotes.push_back(sentence);
    }
  }
  std::set<Amounts> budgets;
  for (const Series& series : figures.series) {
    if (!series.budget.empty()) budgets.insert(series.budget);
  }
  for (Series& series : figures.series) {
    for (const std::string& error : series.errors) {
      series.footnotes.push_back("Error: " + with_full_stop(error));
    }
    if (budgets.size() > 1 && !series.budget.empty()) {
      series.footnotes.push_back("Budget: " + format_budget(series.budget) + ".");
    }
    if (figures.mixed_hardware && !series.hardware.empty()) {
      series.footnotes.push_back("Machine: " + join(series.hardware, "; ") + ".");
    }
  }
}

void note_agreement(Figures& figures) {
  const Agreement& agreement = figures.agreement;
  if (agreement.compared > 0) {
    const std::string compared = counted(agreement.compared, "result");
    figures.conditions.push_back(
        agreement.agreed == agreement.compared
            ? fmt::format("The tools agree on the {} compared.", compared)
            : fmt::format("The tools agree on {} of the {} compared.", agreement.agreed, compared));
  }
  for (const std::string& warning : agreement.warnings) {
    figures.caveats.push_back(with_full_stop(warning));
  }
}

}  // namespace

std::size_t Figures::place_of(const std::string& tool) const {
  return static_cast<std::size_t>(std::ranges::find(tools, tool) - tools.begin());
}

std::vector<std::vector<const Series*>> Figures::by_model() const {
  std::map<std::string_view, std::vector<const Series*>> by_name;
  for (const Series& each : series) by_name[each.model].push_back(&each);
  std::vector<std::vector<const Series*>> groups;
  for (const std::string& model : models) groups.push_back(std::move(by_name[model]));
  return groups;
}

Strings Figures::general_notes() const {
  Strings all = conditions;
  all.append_range(caveats);
  return all;
}

Strings Figures::notes() const {
  Strings all = general_notes();
  all.append_range(ties);
  for (const Warning& warning : warnings) all.push_back(sentence_of(*this, warning, series.size()));
  return all;
}

Figures gather(const Collection& parts, Agreement agreement) {
  Figures figures;
  Parts all;
  Positions positions;
  std::vector<Parts> groups;
  for (const Part& part : parts) {
    const auto [position, is_new] =
        positions.emplace(std::pair(part.cell.model, part.cell.tool), groups.size());
    if (is_new) {
      groups.emplace_back();
      add_once(figures.tools, part.cell.tool);
      add_once(figures.models, part.cell.model);
    }
    groups[position->second].push_back(&part);
    all.push_back(&part);
  }
  for (const Parts& group : groups) {
    figures.series.push_back(series_of(group));
    figures.series.back().place = figures.series.size() - 1;
  }
  figures.metrics = metrics_of(figures);
  figures.agreement = std::move(agreement);
  warn_of_builds(figures, all, positions);
  note_conditions(figures, records_of(all));
  note_ties(figures);
  note_agreement(figures);
  gather_warnings(figures);
  add_footnotes(figures);
  return figures;
}

}  // namespace howbig
