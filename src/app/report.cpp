#include "app/report.hpp"

#include <algorithm>
#include <set>

#include "plot/gnuplot.hpp"
#include "report/charts.hpp"
#include "report/data.hpp"
#include "report/page.hpp"
#include "report/rejudging.hpp"
#include "report/tables.hpp"
#include "typeset/latex.hpp"
#include "typeset/markdown.hpp"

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

struct Shown {
  Collection parts;
  Agreement agreement;  // Of all the tools on those models, as --only must not hide a dispute.
};

Shown read_sources(const Sources& sources, const Strings& only, Strings& warnings) {
  if (std::ranges::all_of(sources.paths, names_record)) sources.selection.refuse_any();
  Collection parts;
  std::set<Strings> taken;
  Collection hidden;
  std::set<std::string> models;
  for (const std::string& path : sources.paths) {
    for (Part& part : parts_in(path, sources, warnings)) {
      Cell& cell = part.cell;
      if (!only.empty() && !cell.is_named_by(only) &&
          !matches_any(only, cell.tool + " on " + cell.model)) {
        hidden.push_back(std::move(part));
        continue;
      }
      // Two records of one tool stay apart, named by where they are.
      const Strings role{cell.model, cell.tool, name_of(cell.kind),
                         cell.files.empty() ? "" : cell.name};
      if (!taken.insert(role).second) cell.tool += " (" + path + ")";
      models.insert(cell.model);
      parts.push_back(std::move(part));
    }
  }
  if (parts.empty()) refuse_option("only", "it matches no tool or model");
  const std::size_t count = parts.size();
  for (Part& part : hidden) {
    if (models.contains(part.cell.model)) parts.push_back(std::move(part));
  }
  Agreement agreement = check_agreement(parts);
  parts.resize(count);
  return {std::move(parts), std::move(agreement)};
}

// A copy of a record has another folder, and must give the same page.
std::string name_of_report(const Sources& sources, const Figures& figures) {
  Strings names;
  for (const std::string& path : sources.paths) {
    const auto plan = is_folder(path) ? read_study(path) : std::nullopt;
    if (plan && !plan->file.empty()) add_once(names, fs::path(plan->file).stem());
    if (!names_record(path) && path != "-") add_once(names, fs::path(path).stem());
  }
  return join(names.empty() ? figures.tools : names, ", ");
}

std::vector<Grid> tables_of(const Figures& figures, const ColumnChoice& columns,
                            std::optional<TableKind> chosen) {
  using enum TableKind;
  std::vector<Grid> tables;
  if (chosen.value_or(limits) == limits) tables.push_back(limits_table(figures, columns));
  if (chosen.value_or(instances) == instances) tables.push_back(instances_table(figures, columns));
  if (chosen.value_or(files) == files) tables.push_back(files_table(figures));
  if (chosen == each_file) tables.push_back(each_file_table(figures, columns));
  if (chosen == probes) tables.push_back(probes_table(figures, columns));
  std::erase_if(tables, [](const Grid& table) { return table.rows.empty(); });
  return tables;
}

std::string render(const Sources& sources, const Figures& figures, const ColumnChoice& columns,
                   const ReportOptions& chosen, Report& report) {
  const bool of_probes = chosen.table == TableKind::probes;
  if (chosen.format == Format::csv) return of_probes ? probes_to_csv(figures) : to_csv(figures);
  if (chosen.format == Format::json) {
    return of_probes ? probes_to_json(figures) : to_json_report(figures);
  }
  if (chosen.format == Format::html) {
    return to_page(name_of_report(sources, figures), figures, columns, chosen.with_output);
  }
  const std::vector<Grid> tables = tables_of(figures, columns, chosen.table);
  report.has_its_table = !tables.empty() || !chosen.table;
  if (!report.has_its_table) {
    report.warnings.push_back(
        fmt::format("these records have nothing for --table {}; leave it out to see what they have",
                    name_of(*chosen.table)));
  }
  // A table has its own warnings as footnotes.
  Strings notes = tables.empty() ? figures.notes() : figures.general_notes();
  if (chosen.format == Format::latex) return to_latex(tables, notes, chosen.width);
  if (!tables.empty()) notes.append_range(figures.ties);
  return to_markdown(tables, notes);
}

}  // namespace

Reporter::Reporter(Sources sources, const Strings& only) : sources_(std::move(sources)) {
  Shown shown = read_sources(sources_, only, warnings_);
  parts_ = std::move(shown.parts);
  figures_ = gather(parts_, shown.agreement);
  if (sources_.problem && std::ranges::any_of(sources_.paths, names_record)) {
    figures_.conditions.push_back(
        fmt::format("The runs are judged as if they had been stopped at {}.",
                    format_budget(sources_.problem->budget)));
  }
}

Report Reporter::make(const ReportOptions& chosen) const {
  Report report{.text = {}, .warnings = warnings_};
  const ColumnChoice columns(figures_, chosen.columns);
  for (const std::string& file : chosen.plots) {
    const std::size_t pages = plot(main_charts(figures_, columns), file, chosen.width);
    if (pages == 1) continue;
    report.warnings.push_back(
        fmt::format("{} has {} pages; include each with \\includegraphics[page=N], or choose "
                    "models with --only",
                    file, pages));
  }
  for (const std::string& file : chosen.cactus_plots) {
    const std::vector<Chart> charts = cactus_charts(figures_);
    if (charts.empty()) {
      refuse_option("cactus", "no instance has been solved and timed; try --plot");
    }
    plot(charts, file, chosen.width);
  }
  if (chosen.format || chosen.table || (chosen.plots.empty() && chosen.cactus_plots.empty())) {
    report.text = render(sources_, figures_, columns, chosen, report);
  }
  if (figures_.mixed_hardware) {
    report.warnings.emplace_back("these records were measured on different hardware");
  }
  return report;
}

Pairs Reporter::overview() const {
  return overview_documents(name_of_report(sources_, figures_), figures_,
                            ColumnChoice(figures_, {}), true);
}

}  // namespace howbig
