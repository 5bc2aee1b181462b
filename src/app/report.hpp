// Tables, plots and the page, from records or a user's own tables.
#pragma once

#include "app/tables.hpp"
#include "report/figures.hpp"
#include "typeset/width.hpp"

namespace howbig {

enum class Format { markdown, latex, csv, json, html };
constexpr auto names_of(Format) { return std::array{"markdown", "latex", "csv", "json", "html"}; }

enum class TableKind { limits, instances, files, each_file, probes };
constexpr auto names_of(TableKind) {
  return std::array{"limits", "instances", "files", "each-file", "probes"};
}

struct ReportOptions {
  std::optional<Format> format;
  std::optional<TableKind> table;
  Strings columns;
  Width width = Width::page;
  Strings plots;
  Strings cactus_plots;
  Strings only;
  bool with_output = false;
};

void options(auto& each, Is<ReportOptions> auto& chosen) {
  using enum Group;
  each(chosen.format, form::choice<Format>(),
       {report, "format", "what to print (default markdown)"});
  each(chosen.table, form::choice<TableKind>(),
       {report, "table", "just one table; probes has a row for every run"});
  each(chosen.columns, form::kList,
       {report, "columns", "what to show, of time, memory, growth and any metric",
        Option::kRepeats});
  each(chosen.width, form::choice<Width>(),
       {report, "width", "what LaTeX tables and plots must fit (default page)"});
  each(chosen.plots, form::kFile,
       {report, "plot", "plot growth, frontiers, or tool against tool (.svg or .pdf)"});
  each(chosen.cactus_plots, form::kFile,
       {report, "cactus", "plot how many instances each tool solves"});
  each(chosen.only, form::kList.labelled("PATTERN"),
       {report, "only", "just the tools or models that match", Option::kRepeats});
  each(chosen.with_output, form::kFlag,
       {report, "with-output", "put what the targets printed in the page"});
}

struct Sources {
  Strings paths;  ///< Records' folders, and tables.
  Selection selection;
  std::optional<Problem> problem;  ///< For tables; and for records, a lower budget.
};

struct Report {
  std::string text;  ///< Empty if plots were asked for, and no format.
  Strings warnings;
  bool has_its_table = true;  ///< If one was asked for.
};

/// Reads its sources once, for any number of reports.
class Reporter {
 public:
  /// With `only`, just the tools or models that match.
  explicit Reporter(Sources sources, const Strings& only = {});
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;

  /// Writes the plots' files.
  Report make(const ReportOptions& chosen) const;
  /// What the page opens with, as overview_documents() gives it.
  Pairs overview() const;

 private:
  Sources sources_;
  Strings warnings_;
  Collection parts_;
  Figures figures_;  // It points into the parts.
};

}  // namespace howbig
