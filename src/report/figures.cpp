#include "report/figures.hpp"

#include <fmt/format.h>

#include "environment/facts.hpp"
#include "order/units.hpp"
#include "report/mixtures.hpp"
#include "report/series.hpp"
#include "study/agreement.hpp"

namespace howbig {
namespace {

using Positions = std::map<std::pair<std::string, std::string>, std::size_t>;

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
  std::map<std::string, std::vector<const Series*>> by_model;
  for (const Series& series : figures.series) {
    if (series.limit && series.limit->is<verdict::Estimated>()) {
      by_model[series.model].push_back(&series);
    }
  }
  for (const std::string& model : figures.models) {
    Strings ties;
    const auto& rivals = by_model[model];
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
    figures.caveats.push_back(fmt::format(
        "{} cannot be told apart, as their intervals overlap: {}.",
        model.empty() ? "These limits" : "On " + model + ", these limits", join(ties, "; ")));
  }
}

std::string with_full_stop(const std::string& text) {
  return text.ends_with('?') || text.ends_with('.') ? text : text + ".";
}

// A warning about the machine is in every record: it is given once, with all whom it concerns.
void note_warnings(Figures& figures) {
  Strings in_order;
  std::map<std::string, Strings> concerned;
  for (const Series& series : figures.series) {
    for (const std::string& warning : series.warnings) {
      Strings& labels = concerned[warning];
      if (labels.empty()) in_order.push_back(warning);
      labels.push_back(series.model.empty() ? series.tool : series.tool + " on " + series.model);
    }
  }
  for (const std::string& warning : in_order) {
    figures.caveats.push_back(
        fmt::format("Warning for {}: {}", join(concerned[warning], ", "), with_full_stop(warning)));
  }
  for (const std::string& warning : figures.agreement) {
    figures.caveats.push_back(with_full_stop(warning));
  }
}

}  // namespace

Figures gather(const Collection& parts) {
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
  for (const Parts& group : groups) figures.series.push_back(series_of(group));
  figures.agreement = check_agreement(parts).warnings;
  warn_of_builds(figures, all, positions);
  note_conditions(figures, records_of(all));
  note_ties(figures);
  note_warnings(figures);
  return figures;
}

}  // namespace howbig
