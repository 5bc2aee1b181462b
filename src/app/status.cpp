#include "app/status.hpp"

#include <algorithm>

#include "report/summary.hpp"

namespace howbig {

StudyStanding standing_of(const fs::path& folder, const std::vector<Cell>& cells) {
  const bool must_agree =
      std::ranges::any_of(cells, [](const Cell& cell) { return !cell.agree.empty(); });
  StudyStanding study{
      folder, read_parts(folder, cells, must_agree ? Depth::whole : Depth::ends), {}, {}};
  study.agreement = check_agreement(study.parts);
  std::set<std::string> given;
  for (const Part& part : study.parts) {
    for (const std::string& warning : part.record ? standing(*part.record).warnings : Strings()) {
      std::string text = name_with_its_kin(part.cell) + ": " + warning;
      if (given.insert(text).second) study.warnings.push_back(std::move(text));
    }
  }
  study.warnings.append_range(study.agreement.warnings);
  return study;
}

std::variant<Answer, StudyStanding, Listing> status_of(const fs::path& folder) {
  if (const auto plan = read_study(folder)) return standing_of(folder, plan->cells);
  if (Listing listing = list_records(folder); !listing.records.empty()) return listing;
  Part part = std::move(read_collection(folder).front());
  Record& record = *part.record;
  Result result = standing(record);
  if (part.state == JobState::running && !record.result) {
    Strings sizes;
    for (const Started& started : record.in_flight) {
      sizes.push_back(started.host.empty() ? fmt::format("size {}, waiting for a node", started.n)
                                           : fmt::format("size {} on {}, since {}", started.n,
                                                         started.host, started.started_at));
    }
    result.verdict = verdict::Running{sizes.empty() ? "starting" : join(sizes, "; ")};
  } else if (result.is<verdict::Searching>()) {
    result.verdict = verdict::Unfinished{fmt::format(
        "{}; to go on: howbig resume {}", lost_probe_text(record).value_or("it was stopped"),
        shell_quote(folder.native()))};
  }
  return Answer{std::move(record), std::move(result)};
}

ProbeInFull probe_of(const Record& record, Size index) {
  const auto probe = std::ranges::find(record.probes, index, &Probe::index);
  if (probe == record.probes.end()) {
    refuse("there is no probe {}; the record has {}, numbered from 1", index, record.probes.size());
  }
  ProbeInFull full{*probe, {}};
  for (const char* stream : kStreams) {
    if (auto kept = record.kept_output(full.probe, stream)) {
      full.output.emplace_back(stream, std::move(*kept));
    }
  }
  return full;
}

}  // namespace howbig
