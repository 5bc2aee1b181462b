#include "cli/listing_view.hpp"

#include <algorithm>

#include "cli/study_view.hpp"
#include "report/job_words.hpp"

namespace howbig {
namespace {

std::size_t jobs_done(const ListedRecord& record) {
  return static_cast<std::size_t>(std::ranges::count(record.parts, JobState::done, &Part::state));
}

std::string standing_text(const ListedRecord& record) {
  if (!record.error.empty()) return "unreadable: " + record.error;
  if (record.is_study) {
    const auto failed = std::ranges::count_if(record.parts, [](const Part& part) {
      return part.result() != nullptr && part.result()->is<verdict::Failed>();
    });
    return fmt::format("a study, with {} of {} done{}{}", jobs_done(record),
                       counted(record.parts.size(), "job"),
                       failed > 0 ? fmt::format(", {} with a failure", failed) : "",
                       check_agreement(record.parts).holds() ? "" : "; the tools disagree");
  }
  const Part& part = record.parts.front();
  return (part.result() != nullptr ? "" : fmt::format("{} ", name_of(part.state))) +
         detail_of(part);
}

Json listed_json(const ListedRecord& record) {
  Json json{{"out", record.folder.string()}};
  if (!record.error.empty()) {
    json["error"] = record.error;
  } else if (record.is_study) {
    json.update({{"jobs", record.parts.size()}, {"done", jobs_done(record)}});
  } else if (const Part& part = record.parts.front(); part.result() != nullptr) {
    json.update(result_object(*part.result(), record.folder));
  } else {
    json["status"] = part.state;
  }
  json["differences"] = StringMap(record.differences.begin(), record.differences.end());
  json["declared"] = StringMap(record.declared.begin(), record.declared.end());
  return json;
}

}  // namespace

void show_status(const Listing& listing, const Display& display) {
  Json records = Json::array();
  std::string text;
  for (const ListedRecord& record : listing.records) {
    records.push_back(listed_json(record));
    std::vector<Strings> rows;
    for (const Pairs* pairs : {&record.declared, &record.differences}) {
      for (const auto& [name, value] : *pairs) rows.push_back({name, value});
    }
    text += fmt::format("{}: {}\n{}",
                        paint(Tone::strong, printable(record.folder.native()), Stream::out),
                        printable(standing_text(record)), columns(rows));
  }
  display.json ? print_json({{"records", records}}) : print(text);
}

}  // namespace howbig
