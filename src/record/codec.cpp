#include "record/codec.hpp"

#include "base/error.hpp"

namespace howbig {

void to_json(Json& json, const Growth& growth) {
  json = {{"law", growth.law_name()},
          {"formula", growth.formula()},
          {"start_up", growth.start_up},
          {"scale", growth.scale},
          {"rate", growth.rate}};
  if (growth.rate_error > 0) json["rate_error"] = growth.rate_error;
}

void from_json(const Json& json, Growth& growth) {
  growth = {
      {}, json.at("start_up"), json.at("scale"), json.at("rate"), json.value("rate_error", 0.0)};
  for (const auto law : {Growth::Law::polynomial, Growth::Law::exponential}) {
    if (json.at("law") == Growth{law}.law_name()) growth.law = law;
  }
}

// JSON text cannot hold bytes that are not UTF-8, so a request with any is kept as MessagePack too.
void to_json(Json& json, const Request& request) {
  json = {{"command", request.command},
          {"options", request.settings},
          {"directory", request.directory}};
  if (Json::parse(dump(json)) != json) json["exact"] = Json::to_msgpack(json);
}

void from_json(const Json& json, Request& request) {
  const Json exact = json.contains("exact")
                         ? Json::from_msgpack(json["exact"].get<std::vector<std::uint8_t>>())
                         : json;
  exact.at("command").get_to(request.command);
  exact.at("options").get_to(request.settings);
  exact.at("directory").get_to(request.directory);
}

NLOHMANN_JSON_SERIALIZE_ENUM(Fit,
                             {{Fit::failed, "failed"}, {Fit::fits, "fits"}, {Fit::over, "over"}})

// Written only if it is set.
template <typename Flag>
void flag(auto& each, const char* key, Flag& value) {
  if (value || !std::is_const_v<Flag>) each(key, value);
}

void fields(auto& each, Is<Trial> auto& trial) {
  each("n", trial.n);
  each("fit", trial.fit);
  each("used", trial.used);
  each("limited_by", trial.limited_by);
  flag(each, "completed", trial.completed);
}

void fields(auto& each, Is<Header> auto& header) {
  each("kind", header.kind);
  each("request", header.request);
  each("budget", header.budget);
  each("root", header.root);
  each("folder", header.folder);
  each("hints", header.hints);
  flag(each, "same_program", header.same_program);
  each("tool", header.tool);
  each("model", header.model);
  each("created_at", header.created_at);
}

void fields(auto& each, Is<Fact> auto& fact) {
  each("value", fact.value);
  each("source", fact.source);
  each("declared", fact.declared);
}

void fields(auto& each, Is<Snapshot> auto& snapshot) {
  each("id", snapshot.id);
  each("facts", snapshot.facts);
  each("warnings", snapshot.warnings);
}

void fields(auto& each, Is<Started> auto& started) {
  each("index", started.index);
  each("n", started.n);
  each("file", started.file);
  each("largest", started.largest);
  each("over", started.over);
  each("spent_seconds", started.spent_seconds);
  each("host", started.host);
  each("started_at", started.started_at);
  each("beside", started.beside);
}

void fields(auto& each, Is<Probe> auto& probe) {
  each("index", probe.index);
  each("n", probe.n);
  each("seed", probe.seed);
  each("file", probe.file);
  each("let", probe.computed);
  each("outcome", probe.outcome);
  each("limited_by", probe.limited_by);
  each("rule", probe.rule);
  each("line", probe.line);
  each("seconds", probe.seconds);
  each("cpu_seconds", probe.cpu_seconds);
  each("bytes", probe.bytes);
  each("gpu_bytes", probe.gpu_bytes);
  each("prepare_seconds", probe.prepare_seconds);
  each("import_seconds", probe.import_seconds);
  each("preload_seconds", probe.preload_seconds);
  each("exit_code", probe.exit_code);
  each("signal", probe.signal);
  each("leftovers", probe.leftovers);
  each("completed", probe.completed);
  flag(each, "beside_others", probe.beside_others);
  each("cpus", probe.cpus);
  each("gpus", probe.gpus);
  each("enforcement", probe.enforcement);
  each("gpu_accounting", probe.gpu_accounting);
  flag(each, "gpu_enforced", probe.gpu_enforced);
  each("gpu_sampled", probe.gpu_sampled);
  each("cold", probe.cold);
  each("reason", probe.reason);
  each("predicted", probe.predicted);
  each("metrics", probe.metrics);
  each("stdout_sha256", probe.stdout_sha256);
  each("stdout_untimed_sha256", probe.stdout_untimed_sha256);
  each("checksums", probe.checksums);
  each("files", probe.files);
  each("changed_files", probe.changed_files);
  each("wrote", probe.wrote);
  each("contested", probe.contested);
  each("started_at", probe.started_at);
  each("environment", probe.environment);
  each("conditions", probe.conditions);
}

void fields(auto& each, Is<Interval> auto& interval) {
  each("estimate", interval.estimate);
  each("low", interval.low);
  each("high", interval.high);
}

// A verdict's members stand among the result's own keys.
void fields(auto& each, Is<Result> auto& result) {
  each("largest", result.largest);
  each("over", result.over);
  each("limited_by", result.limited_by);
  std::visit(
      [&](auto& held) {
        if constexpr (requires { held.next; }) each("next", held.next);
        if constexpr (requires { held.run; }) each("run", held.run);
        if constexpr (requires { held.at; }) each("failed_at", held.at);
        if constexpr (requires { held.reason; }) each("reason", held.reason);
        if constexpr (requires { *held.interval; }) {
          if (held.interval) fields(each, *held.interval);
        } else if constexpr (requires { held.interval; }) {
          fields(each, held.interval);
        }
      },
      result.verdict);
  each("chance", result.chance);
  each("let", result.computed);
  each("probes", result.probes);
  each("spent_seconds", result.spent_seconds);
  each("growth", result.growth);
  each("inferred", result.skipped);
  each("warnings", result.warnings);
}

void fields(auto& each, Is<Amendment> auto& amendment) {
  each("request", amendment.request);
  each("budget", amendment.budget);
  each("raised", amendment.raised);
  each("retried", amendment.retried);
  each("changed", amendment.changed);
}

void fields(auto& each, Is<Cell> auto& cell) {
  each("name", cell.name);
  each("job", cell.job);
  each("kind", cell.kind);
  each("tool", cell.tool);
  each("model", cell.model);
  each("request", cell.request);
  each("instances", cell.instances);
  each("repeats", cell.repeats);
  each("agree", cell.agree);
  each("hints_from", cell.hints_from);
  each("tool_values", cell.tool_values);
  each("model_values", cell.model_values);
  each("files", cell.files);
}

void fields(auto& each, Is<StudyPlan> auto& plan) {
  each("file", plan.file);
  each("text", plan.text);
  each("root", plan.root);
  each("cells", plan.cells);
  each("slurm", plan.slurm);
  each("jobs", plan.at_once);
  each("report", plan.report);
}

namespace {

template <class T>
Json line(Json opening, const T& value) {
  FieldWriter writer{opening};
  fields(writer, value);
  return opening;
}

// An empty verdict of the kind that a line states.
template <std::size_t kFrom = 0>
Verdict verdict_in(const Json& line) {
  if constexpr (kFrom == std::variant_size_v<Verdict>) {
    refuse("{} is not a status; restore the file, or remove that line", dump(line.at("status")));
  } else {
    std::variant_alternative_t<kFrom, Verdict> held;
    if (line.at("status") != held.kName) return verdict_in<kFrom + 1>(line);
    if constexpr (requires { *held.interval; }) {
      if (line.contains("estimate")) held.interval.emplace();
    }
    return held;
  }
}

Result decode_result(const Json& line) {
  Result result{{}, {}, verdict_in(line)};
  line.get_to(result);
  const auto lacks = [&](bool needed, const char* key) { return needed && !line.contains(key); };
  if (lacks(result.is<verdict::Found, verdict::Max>(), "largest") ||
      lacks(result.is<verdict::Found>(), "over") ||
      lacks(result.is<verdict::Failed>(), "failed_at") ||
      lacks(result.is<verdict::Estimated>(), "estimate")) {
    refuse("a result lacks the sizes that its status calls for");
  }
  return result;
}

Json first_line(const char* type) {
  return {{"type", type}, {"format", kFormatVersion}, {"howbig", HOWBIG_VERSION}};
}

}  // namespace

void to_json(Json& json, const Snapshot& snapshot) { to_json<Snapshot>(json, snapshot); }
void from_json(const Json& json, Snapshot& snapshot) { from_json<Snapshot>(json, snapshot); }
void to_json(Json& json, const Probe& probe) { to_json<Probe>(json, probe); }
void from_json(const Json& json, Probe& probe) { from_json<Probe>(json, probe); }

Json encode(const Header& header) { return line(first_line("order"), header); }
Json encode(const Snapshot& snapshot) { return line({{"type", "environment"}}, snapshot); }
Json encode(const Started& started) { return line({{"type", "started"}}, started); }
Json encode(const Result& result) {
  return line({{"type", "result"}, {"status", result.status()}}, result);
}
Json encode(const Amendment& amendment) { return line({{"type", "amendment"}}, amendment); }
Json encode(const StudyPlan& plan) { return line(first_line("study"), plan); }

Json encode(const Setback& setback) {
  Json json = first_line("error");
  json["message"] = setback.message;
  return json;
}

Json encode(const Probe& probe) {
  Json json = line({{"type", "probe"}}, probe);
  json.emplace("metrics", Json::object());
  return json;
}

void decode_into(Record& record, const Json& line) {
  const auto& type = line.at("type").get_ref<const std::string&>();
  if (type == "order" || type == "amendment") {
    type == "order" ? void(line.get_to(record.header)) : record.add(line.get<Amendment>());
    for (const auto& [resource, limit] : record.header.budget) {
      if (limit <= 0) refuse("the recorded limit on {} is not above 0", resource);
    }
  } else if (type == "environment") {
    line.get_to(record.environments.emplace_back());
  } else if (type == "started") {
    record.add(line.get<Started>());
  } else if (type == "probe") {
    if (!line.contains("outcome") || !(line.at("n").get<Size>() >= 0)) {
      refuse("a probe lacks its size or outcome");
    }
    record.add(line.get<Probe>());
  } else if (type == "result") {
    record.add(decode_result(line));
  }
}

StudyPlan decode_study(const Json& line) {
  StudyPlan plan = line;
  if (plan.cells.empty()) refuse("the study has no jobs; restore the file");
  for (const Cell& cell : plan.cells) {
    for (const std::string& name : {cell.name, cell.job}) {
      if (name.empty() || name.front() == '.' || name.contains("/")) {
        refuse("'{}' is not the name of a job's folder", name);
      }
    }
    if (cell.request.command.empty()) refuse("job {} has no command; restore the file", cell.name);
  }
  return plan;
}

Json result_object(const Result& result, const fs::path& out) {
  Json json = line({{"status", result.status()}}, result);
  json.emplace("warnings", Json::array());
  if (!out.empty()) json["out"] = out.string();
  return json;
}

}  // namespace howbig
