#include "app/outputs.hpp"

#include <algorithm>

#include "base/folders.hpp"
#include "base/toml.hpp"

namespace howbig {

std::span<const OutputFile> output_files() {
  static constexpr auto kFiles = std::to_array<OutputFile>(
      {{"limits.tex", "each tool's limit on each model", Format::latex, TableKind::limits},
       {"instances.tex", "the cost of the fixed instances", Format::latex, TableKind::instances},
       {"files.tex", "files solved, and PAR-2", Format::latex, TableKind::files},
       {"tables.md", "all the tables, in Markdown", Format::markdown},
       {"plots.pdf", "growth, frontiers, tool against tool"},
       {"plots.svg", "the plots, for the web"},
       {"cactus.pdf", "instances solved against time"},
       {"cactus.svg", "the cactus plot, for the web"},
       {"results.csv", "every figure, exact", Format::csv},
       {"results.json", "every figure, for a script", Format::json},
       {"probes.csv", "a row for every run", Format::csv, TableKind::probes},
       {"page.html", "one offline page for a co-author", Format::html}});
  return kFiles;
}

const OutputFile& output_file(std::string_view name) {
  Strings names;
  for (const OutputFile& file : output_files()) {
    if (file.name == name) return file;
    names.emplace_back(file.name);
  }
  refuse("'{}' is not one of {}", name, join(names, ", "));
}

Settings report_settings(const std::string& text, const fs::path& file) {
  Settings settings;
  for (const TomlEntry& entry : parse_toml(text, file)) {
    if (entry.path.front() != "report" || entry.is_table) continue;
    if (entry.path.size() != 2 || find_option(options_of<Outputs>(), entry.path[1]) == nullptr) {
      refuse_at(entry.where, "[report] has the keys files, columns and width");
    }
    settings[entry.path[1]] = entry.values;
    at_place(entry.where,
             [&] { std::ranges::for_each(parse<Outputs>(settings).files, output_file); });
  }
  return settings;
}

std::string make_output(const Reporter& reporter, const OutputFile& file, const Outputs& outputs) {
  ReportOptions chosen{file.format, file.table, outputs.columns, outputs.width, {}, {}, {}};
  if (file.format) {
    Report report = reporter.make(chosen);
    if (!report.has_its_table) refuse("the record has no {}", name_of(*file.table));
    return std::move(report.text);
  }
  const OwnedFolder scratch(make_temporary_folder());
  const fs::path path = scratch.path() / file.name;
  (path.stem() == "cactus" ? chosen.cactus_plots : chosen.plots) = {path};
  reporter.make(chosen);
  return read_file(path).value();
}

void remove_outputs(const fs::path& record, const Outputs& outputs) {
  if (is_link(record / "report") || !is_folder(record / "report")) return;
  for (const std::string& name : outputs.files) {
    fs::remove(record / "report" / output_file(name).name);
  }
}

void write_outputs(const fs::path& record, const Outputs& outputs, Observer& observer) {
  if (outputs.files.empty()) return;
  const fs::path folder = record / "report";
  if (is_link(folder)) refuse("{} is a link; remove it", folder.string());
  make_folder(folder);
  remove_outputs(record, outputs);  // In a stranger's record, one may be a link.
  std::optional<Reporter> reporter;
  for (const std::string& name : outputs.files) {
    try {
      if (!reporter) reporter.emplace(Sources{{record}, {}, {}});
      write_file(folder / name, make_output(*reporter, output_file(name), outputs));
      observer.noted("Made " + (folder / name).native());
    } catch (const UserError& error) {
      observer.warned(fmt::format("{} was not made: {}", name, error.what()));
    }
  }
}

}  // namespace howbig
