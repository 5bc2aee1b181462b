#include "order/order.hpp"

#include <algorithm>

#include "base/sha256.hpp"
#include "order/secrets.hpp"

namespace howbig {
namespace {

Criteria parse_criteria(const Settings& settings) {
  auto criteria = parse<Criteria>(settings);
  for (const int status : criteria.over_exit) {
    if (criteria.ok_exit.contains(status)) {
      refuse_option("over-exit", "exit status {} cannot also mean success; set --ok-exit", status);
    }
  }
  for (const auto& [name, limit] : parse<Budget>(settings).metrics) {
    criteria.limited_metrics.insert(name);
  }
  return criteria;
}

void refuse_secret(std::string_view option, const std::string& name) {
  if (!looks_secret(name)) return;
  refuse_option(option,
                "{} looks like a secret, and records get published; export it instead, and the "
                "target inherits it unrecorded",
                name);
}

Policy parse_policy(const Settings& settings) {
  auto policy = parse<Policy>(settings);
  for (const auto& [name, value] : policy.environment) refuse_secret("env", name);
  for (const auto& [name, value] : policy.declared) refuse_secret("declare", name);
  for (const std::string& name : policy.recorded_variables) refuse_secret("record-env", name);
  for (const std::string& name : policy.threads ? thread_variables() : Strings()) {
    policy.environment.emplace(name, std::to_string(*policy.threads));
  }
  return policy;
}

// The texts in which placeholders pass something to the target.
Strings texts_for_target(const Request& request) {
  Strings texts = request.command;
  for (const Option& option : order_options()) {
    if (!option.has(Option::kFilled)) continue;
    for (std::string& value : request.values_of(option.name)) texts.push_back(std::move(value));
  }
  return texts;
}

void check_subject_is_passed(const Order& order) {
  const auto passes_it = [&](const std::string& text) {
    return order.is_of_files ? order.mentions_subject(text) : order.mentions_size(text);
  };
  const Strings texts = texts_for_target(order.request);
  if (std::ranges::none_of(texts, passes_it)) {
    refuse(
        "the command has no {{{0}}}, so every {1} would run the same; put {{{0}}} in an argument, "
        "or in --prepare, --stdin, --cwd or --env",
        order.is_of_files ? "file" : "n", order.is_of_files ? "file" : "size");
  }
  if (order.is_of_files && std::ranges::any_of(texts, [&](const std::string& text) {
        return order.mentions_size(text);
      })) {
    refuse("files have no size, so {{n}} has no value; leave it out");
  }
}

// Whether that word is the script of "sh -c".
bool is_shell_script(const Strings& command, std::size_t word) {
  static const Pattern kShell(R"((?:^|[ /])(?:ba|da|z|k)?sh(?: -\w+| \w+)* -\w*c$)");
  return kShell.matches(
      join({command.begin(), command.begin() + static_cast<std::ptrdiff_t>(word)}, " "));
}

// These hand their work to a daemon or another machine, where it can be neither measured nor
// killed.
void refuse_remote_work(const Order& order) {
  static const Pattern kRemote(
      R"(^(?:(?:\S*/)?(?:env|sudo|nice|nohup|exec|time|timeout|(?:ba|da|z)?sh) (?:-\S+ |\w+=\S* |\d\S* )*)*)"
      R"((?:\S*/)?(docker|nerdctl|kubectl|ssh|srun|sbatch)(?: |$))");
  const std::string command = join(order.request.command, " ");
  const std::string_view launcher = kRemote.capture(command);
  if (launcher.empty() || !(order.budget.memory || order.budget.cpu)) return;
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

Strings Setup::inputs_and_stdin() const {
  Strings names = inputs;
  if (stdin_file) names.push_back(*stdin_file);
  return names;
}

bool can_be_sharpened(const Record& record, const Sitting& sitting) {
  constexpr double kClearlyMore = 1.02;
  const auto* estimated = record.result ? record.result->as<verdict::Estimated>() : nullptr;
  return estimated != nullptr && !estimated->reason.empty() &&
         sitting.spend > kClearlyMore * record.result->spent_seconds;
}

const Options& order_options() {
  static const Options kOptions =
      options_of<Budget, Course, Fan, Sitting, Workers, Criteria, Setup, Policy>();
  return kOptions;
}

Order parse_setup(const Request& request) {
  const Settings& settings = request.settings;
  Order order{parse<Setup>(settings),
              parse<Sitting>(settings),
              request,
              {},
              {},
              parse_criteria(settings),
              parse_policy(settings),
              parse<Workers>(settings),
              parse<Course>(settings).formulas,
              settings.contains("files"),
              settings.contains("chance")};
  order.size_names = names_that_follow_size(order.formulas);
  return order;
}

Order parse_order(const Request& request) {
  if (request.command.empty() || request.command.front().empty()) {
    refuse("there is no command to run; put it after --, as in: --time 5s -- ./model {{n}}");
  }
  Order order = parse_setup(request);
  order.budget = parse<Budget>(order.request.settings);
  order.problem = parse<Course>(order.request.settings).problem(order.budget.amounts());
  check_subject_is_passed(order);
  refuse_remote_work(order);
  static const Pattern kModule(R"(^[\pL_][\pL\w]*(\.[\pL\w]+)*$)");
  for (const std::string& name : order.preload) {
    if (!kModule.matches(name)) {
      refuse_option(
          "preload",
          "'{}' is no module's name; write it as after import, such as torch or scipy.linalg",
          name);
    }
  }
  return order;
}

void check_new(const Request& request) {
  std::ranges::for_each(texts_for_target(request), refuse_arithmetic);
}

std::set<std::string> stray_placeholders(const Request& request) {
  static const Pattern kName(R"(^[A-Za-z_][\w-]*$)");
  const Order order = parse_order(request);
  const Bindings bindings =
      order.bind({.n = order.problem.sizes.first(), .file = order.is_of_files ? "-" : ""}, "-");
  std::set<std::string> names;
  for (const std::string& text : texts_for_target(request)) {
    names.merge(placeholders_in(bindings.fill(text)));
  }
  std::erase_if(names, [](const std::string& name) { return !kName.matches(name); });
  return names;
}

bool mentions_seed(const Request& request) {
  return std::ranges::any_of(texts_for_target(request), [](const std::string& text) {
    return mentions(text, [](std::string_view name) { return name == "seed"; });
  });
}

Bindings Order::bind(const Subject& subject, std::string dir) const {
  Bindings bindings{subject.n, subject.seed.empty() ? seed : subject.seed, std::move(dir),
                    computed_at(formulas, subject.n)};
  if (!subject.file.empty()) bindings.others["file"] = fs::path(request.directory) / subject.file;
  return bindings;
}

// A file's name may be anyone's text, and must stay text in a script.
Strings Order::command(const Bindings& bindings) const {
  Strings words;
  for (const std::string& word : request.command) {
    const bool is_script = is_of_files && is_shell_script(request.command, words.size());
    words.push_back(bindings.fill(word, is_script ? Syntax::shell : Syntax::plain));
  }
  return words;
}

// Sizes get unrelated seeds, or their luck would be too. From 1 to 2^28, which any program takes.
std::string Order::fresh_seed(Size n, int run) const {
  return std::to_string(
      1 + std::stoll(sha256(fmt::format("{} {} {}", seed, n, run)).substr(0, 7), nullptr, 16));
}

bool Order::mentions_size(std::string_view text) const {
  return Bindings{1}.fill(text) != Bindings{2}.fill(text) ||
         mentions(text, [&](std::string_view name) { return size_names.contains(name); });
}

bool Order::mentions_subject(std::string_view text) const {
  return mentions_size(text) || mentions(text, [&](std::string_view name) {
           return (is_random && name == "seed") || (is_of_files && name == "file");
         });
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
