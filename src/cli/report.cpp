#include <algorithm>
#include <set>

#include "cli/searching.hpp"
#include "cli/tables.hpp"
#include "cli/terminal.hpp"
#include "report/data.hpp"
#include "report/gnuplot.hpp"
#include "report/markup.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

Collection table_parts(const fs::path& path, const Arguments& arguments) {
  const Settings order = arguments.request().settings;
  const auto problem =
      order.values.empty() ? std::nullopt : std::optional(parse_problem(order, {}));
  const Amounts budget = problem ? problem->budget : Amounts();
  Collection parts;
  std::set<std::string> said;
  for (RunSeries& series : table_series(path, arguments.settings, budget)) {
    for (const std::string& warning : series.warnings) {
      if (said.insert(warning).second) warn({warning});
    }
    Record record = take_record(series, budget);
    if (problem) record.result = summarise(record, decide(*problem, as_trials(record.probes)));
    // What was left out of a table bears on its figures, and so goes wherever they do.
    if (!problem) record.result = standing(record);
    Strings& warnings = record.result->warnings;
    warnings.insert(warnings.end(), series.warnings.begin(), series.warnings.end());
    std::string name = series_name(series);
    if (name.empty()) name = path == "-" ? "table" : path.stem();
    parts.push_back({{.kind = std::string(problem ? kSearch : kInstances), .tool = std::move(name)},
                     std::move(record)});
  }
  return parts;
}

bool names_record(const fs::path& source) {
  return is_folder(source) || source.filename() == "journal.jsonl";
}

Collection read_sources(const Arguments& arguments) {
  Collection parts;
  std::set<Strings> taken;
  if (std::all_of(arguments.operands.begin(), arguments.operands.end(), names_record)) {
    refuse_table_options(arguments.settings);
  }
  for (const fs::path source : arguments.operands) {
    const bool is_record = names_record(source);
    if (is_record && !arguments.request().settings.values.empty()) {
      refuse("{} has its own budget; the budget options are for tables", source.string());
    }
    Collection more =
        is_record ? read_collection(is_folder(source) ? source : full_path(source).parent_path())
                  : table_parts(source, arguments);
    for (Part& part : more) {
      const Strings only = arguments.settings.list("only");
      if (!only.empty() && !matches_any(only, part.cell.model) &&
          !matches_any(only, part.cell.tool)) {
        continue;
      }
      // Two records of one tool stay apart, named by where they are.
      if (!taken.insert({part.cell.model, part.cell.tool, part.cell.kind}).second) {
        part.cell.tool += " (" + source.string() + ")";
      }
      parts.push_back(std::move(part));
    }
  }
  if (parts.empty()) refuse("--only matches no tool or model");
  return parts;
}

std::string render(const std::string& format, const Collection& parts, const Figures& figures,
                   const Settings& settings) {
  if (format == "csv") return to_csv(figures);
  if (format == "json") return to_json_report(figures);
  if (format == "html") return to_page(parts, figures, settings.has("with-output"));
  std::vector<Table> tables;
  if (settings.one("table") != "instances") tables.push_back(limits_table(figures));
  if (settings.one("table") != "limits") tables.push_back(instances_table(figures));
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return format == "latex" ? to_latex(tables, figures.notes) : to_markdown(tables, figures.notes);
}

int report(const Arguments& arguments) {
  if (arguments.operands.empty()) refuse("name a record's folder, or a table");
  const Settings& settings = arguments.settings;
  const std::string format =
      settings.one("format").value_or(arguments.json() ? "json" : "markdown");
  if (!matches_any({"latex", "markdown", "csv", "json", "html"}, format)) {
    refuse("--format: '{}' is not one of latex, markdown, csv, json and html", format);
  }
  if (!matches_any({"limits", "instances"}, settings.one("table").value_or("limits"))) {
    refuse("--table is limits or instances");
  }
  const Collection parts = read_sources(arguments);
  const Figures figures = gather(parts);
  for (const std::string& file : settings.all("plot")) plot(growth_charts(figures), file);
  for (const std::string& file : settings.all("cactus")) plot(cactus_charts(figures), file);
  const bool plots_alone = (settings.has("plot") || settings.has("cactus")) &&
                           !settings.has("format") && !arguments.json();
  if (!plots_alone) print(render(format, parts, figures, settings));
  if (figures.mixed_hardware) warn({"these records were measured on different hardware"});
  return 0;
}

}  // namespace

Command report_command() {
  return {
      "report",
      "make tables, plots or a web page from records or your own tables",
      {"DIR|TABLE... [OPTIONS]"},
      {"howbig report night --format latex --table limits > limits.tex",
       "howbig report night --plot growth.pdf --cactus cactus.pdf",
       "howbig report night --format html > night.html"},
      with_table_options(options_for(
          {"budget", "min", "max", "tolerance"},
          {{"report", "format", "markdown|latex|csv|json|html", "what to print (default markdown)"},
           {"report", "table", "limits|instances", "just one table, in Markdown or LaTeX"},
           {"report", "plot", "FILE", "plot time and memory against size (.svg or .pdf)",
            Option::kRepeats},
           {"report", "cactus", "FILE", "plot how many instances each tool solves",
            Option::kRepeats},
           {"report", "only", "PATTERN", "just the tools or models that match", Option::kRepeats},
           {"report", "with-output", "", "put what the targets printed in the page"}})),
      report};
}

}  // namespace howbig
