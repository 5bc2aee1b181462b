#include "app/report.hpp"

#include <algorithm>
#include <set>

#include "report/data.hpp"
#include "report/gnuplot.hpp"
#include "report/markup.hpp"
#include "report/page.hpp"
#include "report/rejudging.hpp"

namespace howbig {
namespace {

bool names_record(const fs::path& path) {
  return is_folder(path) || path.filename() == "journal.jsonl";
}

Collection parts_in(const fs::path& path, const Sources& sources, Strings& warnings) {
  if (names_record(path)) {
    Collection parts = read_collection(is_folder(path) ? path : full_path(path).parent_path());
    if (sources.problem) judge_at(parts, sources.problem->budget);
    return parts;
  }
  Collection parts;
  for (SeriesAnswer& series : judge_each(path, sources.selection, sources.problem)) {
    for (const std::string& warning : series.result.warnings) add_once(warnings, warning);
    series.record.result = std::move(series.result);
    if (series.name.empty()) series.name = path == "-" ? "table" : path.stem();
    parts.push_back(
        {{.kind = sources.problem ? Kind::search : Kind::instances, .tool = series.name},
         std::move(series.record)});
  }
  return parts;
}

Collection read_sources(const Sources& sources, const Strings& only, Strings& warnings) {
  if (std::ranges::all_of(sources.paths, names_record)) sources.selection.refuse_any();
  Collection parts;
  std::set<Strings> taken;
  for (const std::string& path : sources.paths) {
    for (Part& part : parts_in(path, sources, warnings)) {
      Cell& cell = part.cell;
      if (!only.empty() && !cell.is_named_by(only)) {
        continue;
      }
      // Two records of one tool stay apart, named by where they are.
      if (!taken
               .insert(
                   {cell.model, cell.tool, name_of(cell.kind), cell.files.empty() ? "" : cell.name})
               .second) {
        cell.tool += " (" + path + ")";
      }
      parts.push_back(std::move(part));
    }
  }
  if (parts.empty()) refuse_option("only", "it matches no tool or model");
  return parts;
}

std::string render(const Collection& parts, const Figures& figures, const ReportOptions& chosen) {
  if (chosen.format == Format::csv) return to_csv(figures);
  if (chosen.format == Format::json) return to_json_report(figures);
  if (chosen.format == Format::html) return to_page(parts, figures, chosen.with_output);
  std::vector<Table> tables;
  for (const auto& [kind, make] : {std::pair{TableKind::limits, &limits_table},
                                   {TableKind::instances, &instances_table},
                                   {TableKind::files, &files_table}}) {
    if (chosen.table.value_or(kind) == kind) tables.push_back(make(figures));
  }
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return (chosen.format == Format::latex ? to_latex : to_markdown)(tables, figures.notes());
}

}  // namespace

Report make_report(const Sources& sources, const ReportOptions& chosen) {
  Report report;
  const Collection parts = read_sources(sources, chosen.only, report.warnings);
  Figures figures = gather(parts);
  if (sources.problem && std::ranges::any_of(sources.paths, names_record)) {
    figures.conditions.push_back(
        fmt::format("The runs are judged as if they had been stopped at {}.",
                    format_budget(sources.problem->budget)));
  }
  for (const std::string& file : chosen.plots) plot(main_charts(figures), file);
  for (const std::string& file : chosen.cactus_plots) plot(cactus_charts(figures), file);
  if (chosen.format || (chosen.plots.empty() && chosen.cactus_plots.empty())) {
    report.text = render(parts, figures, chosen);
  }
  if (figures.mixed_hardware) {
    report.warnings.emplace_back("these records were measured on different hardware");
  }
  return report;
}

}  // namespace howbig
