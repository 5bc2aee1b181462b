// A record's tables, plots and page as files, and a study's choice among them.
#pragma once

#include "app/report.hpp"

namespace howbig {

struct OutputFile {
  const char* name;
  const char* about;
  std::optional<Format> format{};  ///< Nothing for a plot.
  std::optional<TableKind> table{};
};

std::span<const OutputFile> output_files();
/// Throws UserError if there is no such file.
const OutputFile& output_file(std::string_view name);

/// The [report] of a study file.
struct Outputs {
  Strings files;
  Strings columns;
  Width width = Width::page;
};

void options(auto& each, Is<Outputs> auto& outputs) {
  using enum Group;
  each(outputs.files, form::kList, {report, "files", "what to make when the study ends"});
  each(outputs.columns, form::kList,
       {report, "columns", "what to show, of time, memory, growth and any metric"});
  each(outputs.width, form::choice<Width>(),
       {report, "width", "what LaTeX tables and plots must fit (default page)"});
}

/// Those of a study file's text. Throws UserError, with the place of the mistake.
Settings report_settings(const std::string& text, const fs::path& file);

/// Its content. Throws UserError if the record has nothing for it.
std::string make_output(const Reporter& reporter, const OutputFile& file, const Outputs& outputs);

/// From the record's report/, when results that they show no longer hold.
void remove_outputs(const fs::path& record, const Outputs& outputs);

/// Into the record's report/. One that cannot be made gets a warning.
void write_outputs(const fs::path& record, const Outputs& outputs, Observer& observer);

}  // namespace howbig
