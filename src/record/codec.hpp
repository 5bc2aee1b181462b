// The journal's JSON. A key that a release has written keeps its meaning.
#pragma once

#include "base/json.hpp"
#include "record/record.hpp"
#include "record/study_plan.hpp"

namespace howbig {

Json encode(const Header& header);
Json encode(const Snapshot& snapshot);
Json encode(const Started& started);
Json encode(const Probe& probe);
Json encode(const Result& result);
Json encode(const Setback& setback);
Json encode(const Amendment& amendment);
Json encode(const StudyPlan& plan);

// For those who send the record's types elsewhere.
void to_json(Json& json, const Request& request);
void from_json(const Json& json, Request& request);
void to_json(Json& json, const Snapshot& snapshot);
void from_json(const Json& json, Snapshot& snapshot);
void to_json(Json& json, const Probe& probe);
void from_json(const Json& json, Probe& probe);

/// Adds one line to what is known. Lines of a type that is not known are passed over.
void decode_into(Record& record, const Json& line);
StudyPlan decode_study(const Json& line);

/// A result as --json prints it.
Json result_object(const Result& result, const fs::path& out);

}  // namespace howbig
