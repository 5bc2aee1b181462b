#include "order/order.hpp"

#include <algorithm>

#include "order/exit_statuses.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

template <class Parsed>
std::vector<Parsed> parse_each(const Settings& settings, std::string_view name) {
  std::vector<Parsed> parsed;
  for (const std::string& text : settings.all(name)) {
    parsed.push_back(within(fmt::format("--{}", name), [&] { return Parsed(text); }));
  }
  return parsed;
}

Criteria parse_criteria(const Settings& settings) {
  Criteria criteria;
  criteria.ok_exit = parse_option(settings, "ok-exit", parse_statuses).value_or(criteria.ok_exit);
  criteria.over_exit =
      parse_option(settings, "over-exit", parse_statuses).value_or(std::set<int>());
  for (const int status : criteria.over_exit) {
    if (criteria.ok_exit.contains(status)) {
      refuse("exit status {} cannot mean both success and --over-exit; set --ok-exit", status);
    }
  }
  criteria.expect = parse_each<Pattern>(settings, "expect");
  criteria.fail = parse_each<Pattern>(settings, "fail-pattern");
  criteria.over = parse_each<Pattern>(settings, "over-pattern");
  for (const auto& metric : settings.pairs("metric")) {
    criteria.metrics.emplace(metric.first,
                             within("--metric", [&] { return Pattern(metric.second); }));
  }
  for (const auto& limit : settings.pairs("limit")) criteria.limited_metrics.insert(limit.first);
  criteria.checksum_lines = parse_option(settings, "checksum-lines",
                                         [](const std::string& text) { return Pattern(text); });
  criteria.signatures = !settings.has("no-signatures");
  return criteria;
}

void refuse_secret(std::string_view option, const std::string& name) {
  if (!looks_secret(name)) return;
  refuse(
      "--{}: {} looks like a secret, and records get published; export it instead, and the "
      "target inherits it unrecorded",
      option, name);
}

void require_size_placeholder(const Order& order) {
  Strings texts = order.request.command;
  for (const char* name : {"prepare", "stdin", "cwd", "env"}) {
    for (const std::string& value : order.request.settings.all(name)) texts.push_back(value);
  }
  if (std::none_of(texts.begin(), texts.end(), mentions_size)) {
    refuse(
        "the command has no {{n}}, so every size would run the same; put {{n}} in an argument, "
        "or in --prepare, --stdin, --cwd or --env");
  }
}

// These hand their work to a daemon or another machine, where it can be neither measured nor
// killed.
void refuse_remote_work(const Order& order) {
  static const Pattern kRemote(
      R"(^(?:(?:\S*/)?(?:env|sudo|nice|nohup|exec|time|timeout|(?:ba|da|z)?sh) (?:-\S+ |\w+=\S* |\d\S* )*)*)"
      R"((?:\S*/)?(docker|nerdctl|kubectl|ssh|srun|sbatch)(?: |$))");
  const std::string command = join(order.request.command, " ");
  const std::string_view launcher = kRemote.capture(command);
  if (launcher.empty() || !(order.limit("memory") || order.limit("cpu"))) return;
  refuse(
      "{} runs its work outside the process tree, where memory and CPU time cannot be measured; "
      "run howbig on the other side ({} ... howbig run ...), or use --time with the launcher's "
      "own limit and --over-exit 137",
      launcher, launcher);
}

}  // namespace

const Strings& thread_variables() {
  static const Strings kNames{"OMP_NUM_THREADS",        "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                              "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS",  "RAYON_NUM_THREADS",
                              "JULIA_NUM_THREADS",      "BLIS_NUM_THREADS",     "GOMAXPROCS"};
  return kNames;
}

Policy parse_policy(const Settings& settings) {
  Policy policy;
  policy.environment = settings.pairs("env");
  policy.declared = settings.pairs("declare");
  policy.recorded_variables = settings.list("record-env");
  for (const auto& [name, value] : policy.environment) refuse_secret("env", name);
  for (const auto& [name, value] : policy.declared) refuse_secret("declare", name);
  for (const std::string& name : policy.recorded_variables) refuse_secret("record-env", name);

  policy.threads = parse_option(settings, "threads", parse_size);
  if (policy.threads == 0) refuse("--threads must be 1 or more");
  if (policy.threads) {
    for (const std::string& name : thread_variables()) {
      policy.environment.emplace(name, std::to_string(*policy.threads));
    }
  }
  policy.cpus = parse_option(settings, "affinity", parse_cpu_list).value_or(std::vector<int>());
  policy.gpus = settings.list("gpu");
  policy.required = parse_each<Condition>(settings, "require");
  policy.advised = parse_each<Condition>(settings, "warn-unless");
  policy.declaration_file = settings.one("declare-file");
  policy.describers = settings.pairs("describe");
  return policy;
}

Order parse_setup(Request request) {
  Order order;
  order.request = std::move(request);
  const Settings& settings = order.request.settings;
  order.criteria = parse_criteria(settings);
  order.policy = parse_policy(settings);
  order.prepare = settings.one("prepare");
  order.stdin_file = settings.one("stdin");
  order.cwd = settings.one("cwd").value_or(".");
  order.seed = std::to_string(parse_option(settings, "seed", parse_size).value_or(1));
  order.inputs = settings.all("input");
  order.output_files = settings.all("output-file");
  order.spend = parse_option(settings, "spend", parse_duration);
  order.backstop = parse_option(settings, "backstop", parse_duration);
  order.keep = settings.has("keep");
  if (order.spend == 0 || order.backstop == 0) refuse("--spend and --backstop must be above 0");
  return order;
}

Order parse_order(Request request, const Capacity& capacity) {
  if (request.command.empty() || request.command.front().empty()) {
    refuse("there is no command to run; put it after --, as in: --time 5s -- ./model {{n}}");
  }
  Order order = parse_setup(std::move(request));
  order.problem = parse_problem(order.request.settings, capacity);
  require_size_placeholder(order);
  refuse_remote_work(order);
  return order;
}

std::optional<double> Order::limit(std::string_view resource) const {
  const auto found = problem.budget.find(resource);
  return found != problem.budget.end() ? std::optional(found->second) : std::nullopt;
}

fs::path Order::working_directory(const Bindings& bindings) const {
  return full_path(fs::path(request.directory) / bindings.fill(cwd));
}

fs::path Order::locate(const std::string& name, const Bindings& bindings) const {
  const fs::path near = working_directory(bindings) / bindings.fill(name);
  std::error_code ignored;
  return fs::exists(near, ignored) ? near : fs::path(request.directory) / bindings.fill(name);
}

}  // namespace howbig
