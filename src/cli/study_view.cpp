#include "cli/study_view.hpp"

#include <fmt/format.h>

#include "cli/progress.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

std::string state_of(const Part& part) {
  const auto& record = part.record;
  if (!part.error.empty()) return "error";
  if (record && record->result && record->result->is_final()) return "done";
  if (record && is_being_written(record->folder)) return "running";
  return record && (record->started || record->result) ? "stopped" : "queued";
}

std::string detail_of(const Part& part, const std::string& state) {
  if (state == "error") return part.error;
  if (state == "queued") return {};
  if (const auto& result = part.record->result) {
    if (result->status == "found") {
      return fmt::format("largest {}, limited by {}", *result->largest, result->limited_by);
    }
    if (result->status == "max") {
      return fmt::format("largest {}, the most allowed", *result->largest);
    }
    if (result->status == "none") return "no size fits";
    if (result->status == "done") {
      return counted(static_cast<std::size_t>(result->probes), "run") +
             (result->inferred.empty()
                  ? ""
                  : ", " + counted(result->inferred.size(), "size") + " not run");
    }
    return fmt::format("{}{}: {}", result->status,
                       result->failed_at ? fmt::format(" at n={}", *result->failed_at) : "",
                       result->reason);
  }
  const auto& started = part.record->started;
  if (!started) return {};
  const std::string bracket = format_bracket(started->largest, started->over);
  return fmt::format("on {} at n={}{}", started->host, started->n,
                     bracket.empty() ? "" : ", bound in " + bracket);
}

double spent_by(const Part& part) {
  if (!part.record) return 0;
  if (part.record->result) return part.record->result->spent_seconds;
  return part.record->started ? part.record->started->spent_seconds : 0;
}

}  // namespace

Strings study_warnings(const Collection& parts, const Agreement& agreement) {
  Strings warnings;
  for (const Part& part : parts) {
    if (!part.record) continue;
    for (const std::string& warning : standing(*part.record).warnings) {
      warnings.push_back(part.cell.name + ": " + warning);
    }
  }
  warnings.insert(warnings.end(), agreement.warnings.begin(), agreement.warnings.end());
  return warnings;
}

std::string study_text(const Collection& parts, const fs::path& folder,
                       const Agreement& agreement) {
  std::vector<Strings> rows;
  std::map<std::string, int> counts;
  double spent = 0;
  for (const Part& part : parts) {
    const std::string state = state_of(part);
    ++counts[state];
    spent += spent_by(part);
    rows.push_back(
        {part.cell.model, part.cell.tool, part.cell.kind, state, detail_of(part, state)});
  }
  Strings totals;
  for (const auto& [state, count] : counts) totals.push_back(fmt::format("{} {}", count, state));
  const std::string agreed =
      agreement.holds && agreement.compared > 0
          ? fmt::format("the tools agree on {} compared; ", counted(agreement.compared, "result"))
          : "";
  return fmt::format("{}{}; {}{} spent; the record is in {}\n", columns(rows), join(totals, ", "),
                     agreed, format_duration(spent), printable(folder.native()));
}

std::string study_json(const Collection& parts, const fs::path& folder,
                       const Agreement& agreement) {
  Json jobs = Json::array();
  for (const Part& part : parts) {
    Json& job = jobs.emplace_back(Json{{"name", part.cell.name},
                                       {"model", part.cell.model},
                                       {"tool", part.cell.tool},
                                       {"kind", part.cell.kind},
                                       {"state", state_of(part)}});
    if (!part.error.empty()) job["error"] = part.error;
    if (part.record && part.record->result) {
      job.update(result_object(*part.record->result, part.record->folder));
    }
    if (part.record && part.record->started) job.update(encode(*part.record->started));
    job.erase("type");
  }
  return dump({{"jobs", std::move(jobs)},
               {"compared", agreement.compared},
               {"warnings", study_warnings(parts, agreement)},
               {"out", folder.string()}}) +
         "\n";
}

}  // namespace howbig
