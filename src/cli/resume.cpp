#include "cli/answer.hpp"
#include "cli/searching.hpp"
#include "cli/studying.hpp"

namespace howbig {
namespace {

int resume(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  const fs::path folder = arguments.operands.front();
  if (const auto plan = read_study(folder)) return conduct_study(*plan, folder, arguments);

  Record record = require_record(folder);
  if (record.result && record.result->is_final()) return answer(arguments, record, *record.result);
  if (!record.header.tool.empty()) {
    refuse("{} is part of a study; resume the study's folder", folder.string());
  }
  Request request = record.header.request;
  if (record.header.kind != kForecast) request.settings.values.erase("spend");
  for (const auto& [name, values] : arguments.request().settings.values) {
    request.settings.values[name] = values;
  }
  record =
      carry_out({parse_order_here(request), {.kind = record.header.kind}, folder, true}, arguments);
  return answer(arguments, record, *record.result);
}

}  // namespace

Command resume_command() {
  return {"resume",
          "go on with a search or a study from its record",
          {"DIR [OPTIONS]"},
          {"howbig resume night", "howbig resume night --spend 12h"},
          options_for({"spend", "backstop", "keep"}, queue_options()),
          resume};
}

}  // namespace howbig
