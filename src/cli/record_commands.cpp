// status, report, reproduce, compare and env.
#include "app/report.hpp"
#include "cli/comparison_view.hpp"
#include "cli/listing_view.hpp"
#include "cli/progress.hpp"
#include "cli/search_view.hpp"
#include "cli/study_view.hpp"

namespace howbig {
namespace {

struct ProbeChoice {
  std::optional<Size> index;
};

void options(auto& each, Is<ProbeChoice> auto& choice) {
  each(choice.index, form::kSize.labelled("K"),
       {Group::output, "probe", "show one probe in full, with its output"});
}

int status(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  const fs::path folder = arguments.operands.front();
  if (const auto index = arguments.get<ProbeChoice>().index) {
    return show(probe_of(require_record(folder), *index), arguments);
  }
  std::visit([&](const auto& standing) { show_status(standing, arguments); }, status_of(folder));
  return kAnswered;
}

int report(const Arguments& arguments) {
  if (arguments.operands.empty()) refuse("name a record's folder, or a table");
  auto chosen = arguments.get<ReportOptions>();
  if (!chosen.format && arguments.json) chosen.format = Format::json;
  Sources sources{arguments.operands, arguments.get<Selection>(), {}};
  if (const Request order = arguments.request(); !order.settings.empty()) {
    for (const char* option : {"min", "max", "tolerance"}) {
      if (order.settings.contains(option) && std::ranges::all_of(sources.paths, is_folder)) {
        refuse_option(option, "it is for a table, and a record has its own; leave it out");
      }
    }
    sources.problem = table_problem(order, arguments.get<Selection>());
  }
  const Report made = Reporter(sources, chosen.only).make(chosen);
  print(made.text);
  warn(made.warnings);
  return kAnswered;
}

// A result that does not hold comes first. Otherwise, trouble counts only if it is new.
int show_again(const SearchAgain& again, const Display& display) {
  say_summary(again.answer, display);
  const Exit compared = show(again.comparison, display);
  const bool ended_alike =
      again.before && again.before->verdict.index() == again.answer.result.verdict.index();
  return compared != kAnswered || ended_alike ? compared : exit_for(again.answer.result);
}

int show_again(const StudyAgain& again, const Display& display) {
  if (!again.comparison) return show(again.outcome, display);
  const Exit compared = show(*again.comparison, display);
  const Exit now = exit_for(std::get<StudyStanding>(again.outcome));
  return compared != kAnswered || now == exit_for(again.before) ? compared : now;
}

int reproduce(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  ProgressDisplay progress(arguments);
  Context context{progress};
  const Rerun rerun{arguments.operands.front(),      arguments.get<Destination>(),
                    arguments.get<Whereabouts>(),    changes_of(arguments),
                    arguments.get<CompareOptions>(), queueing_of(arguments)};
  return std::visit([&](const auto& again) { return show_again(again, arguments); },
                    reproduce(rerun, context));
}

int compare(const Arguments& arguments) {
  arguments.expect_operands({"the first record", "the second record"});
  return show(compare_records(arguments.operands[0], arguments.operands[1],
                              arguments.get<CompareOptions>()),
              arguments);
}

int env(const Arguments& arguments) {
  arguments.expect_operands({});
  return show(environment_of(arguments.request()), arguments);
}

}  // namespace

std::vector<Command> record_commands() {
  return {
      {"status",
       "show how a search or a study stands, or list a folder of them",
       {"DIR [OPTIONS]"},
       {"howbig status night", "howbig status night --probe 7"},
       options_with({}, options_of<ProbeChoice>()),
       status},
      {"report",
       "make tables, plots or a web page from records or your own tables",
       {"DIR|TABLE... [OPTIONS]"},
       {"howbig report night --format latex --table limits > limits.tex",
        "howbig report night --plot growth.pdf --cactus cactus.pdf",
        "howbig report night --format html > night.html"},
       options_with({"min", "max", "tolerance"}, options_of<Budget, Selection, ReportOptions>()),
       report},
      {"reproduce",
       "run a record's order again, then compare",
       {"DIR [OPTIONS]"},
       {"howbig reproduce night --out again",
        "howbig reproduce artifact/night --root . --allow 10%"},
       options_with({"spend", "declare*"},
                    options_of<Destination, Whereabouts, CompareOptions, Queueing>()),
       reproduce},
      {"compare",
       "compare two records: bounds, checksums, timings, environments",
       {"DIR DIR [OPTIONS]"},
       {"howbig compare night again", "howbig compare baseline today --allow 5%"},
       options_with({}, options_of<CompareOptions>()),
       compare},
      {"env",
       "show the environment that a search would record here",
       {"[OPTIONS] [-- COMMAND...]"},
       {"howbig env",
        "howbig env --threads 1 --describe blas='ldd ./kernel | grep blas' -- ./kernel",
        "howbig env --require system.governor=performance"},
       options_with({}, options_of<Setup, Policy>()),
       env,
       true}};
}

}  // namespace howbig
