// Everything that defines a search, parsed and checked as far as that needs no machine.
#pragma once

#include <set>

#include "base/files.hpp"
#include "order/condition.hpp"
#include "order/exit_statuses.hpp"
#include "order/pattern.hpp"
#include "order/placeholders.hpp"
#include "order/problem.hpp"
#include "record/record.hpp"

namespace howbig {

/// How a run's exit status and output are judged.
struct Criteria {
  std::set<int> ok_exit{0};  ///< In both, death by a signal is 128 + its number.
  std::set<int> over_exit;
  std::vector<Pattern> expect;
  std::vector<Pattern> fail;
  std::vector<Pattern> over;
  std::map<std::string, Pattern, std::less<>> metrics;
  std::set<std::string, std::less<>> limited_metrics;
  std::optional<Pattern> checksum_lines;
  bool signatures = true;
};

void options(auto& each, Is<Criteria> auto& criteria) {
  const Form<std::set<int>> kStatuses{Shape::list, "LIST", parse_statuses};
  const Form<Pattern> kPattern{Shape::text, "REGEX", form::construct<Pattern>};
  const Form<bool> kOff{Shape::flag, "", [](std::string_view) { return false; }};
  using enum Group;
  each(criteria.ok_exit, kStatuses,
       {outcome, "ok-exit", "exit statuses that mean success, instead of 0"});
  each(criteria.expect, kPattern, {outcome, "expect", "a run without a matching line has failed"});
  each(criteria.fail, kPattern, {outcome, "fail-pattern", "a run with a matching line has failed"});
  each(criteria.over_exit, kStatuses,
       {outcome, "over-exit", "exit statuses or signals that mean over budget"});
  each(criteria.over, kPattern,
       {outcome, "over-pattern", "a run with a matching line is over budget"});
  each(criteria.signatures, kOff,
       {outcome, "no-signatures", "ignore the built-in messages for giving up"});
  each(criteria.metrics, kPattern.labelled("NAME=REGEX"),
       {outcome, "metric", "record the first group of the last match"});
  each(criteria.checksum_lines, kPattern,
       {record, "checksum-lines", "take a checksum of just these lines of output"});
}

/// What is enforced on the target, required of the machine, and recorded about it.
struct Policy {
  StringMap environment;  ///< Includes the caps that --threads stands for.
  std::optional<Size> threads;
  std::vector<int> cpus;
  Strings gpus;
  std::vector<Condition> required;
  std::vector<Condition> advised;
  StringMap declared;
  std::optional<std::string> declaration_file;
  StringMap describers;
  Strings recorded_variables;
};

void options(auto& each, Is<Policy> auto& policy) {
  const Form<Condition> kCondition{Shape::text, "FACT=VALUE", form::construct<Condition>};
  using enum Group;
  each(policy.environment, form::kValue,
       {launch, "env", "set and record a variable", Option::kFilled});
  each(policy.threads, form::kCount,
       {launch, "threads", "cap the threads of OpenMP, BLAS and the like"});
  each(policy.cpus, Form<std::vector<int>>{Shape::list, "CPUS", parse_cpu_list},
       {launch, "affinity", "pin the target to these CPUs: 0-3,8"});
  each(policy.gpus, form::kList, {launch, "gpu", "show the target only these GPUs"});
  each(policy.required, kCondition,
       {launch, "require", "refuse to run otherwise; also != < <= > >=", Option::kPairs});
  each(policy.advised, kCondition,
       {launch, "warn-unless", "as --require, but only warn", Option::kPairs});
  each(policy.declared, form::kValue.labelled("FACT=VALUE"),
       {record, "declare", "record a fact that cannot be detected", Option::kDeclares});
  each(policy.declaration_file, form::kFile,
       {record, "declare-file", "this machine's declarations, in TOML",
        Option::kIncidental | Option::kDeclares});
  each(policy.describers, form::kScript.labelled("NAME=CMD"),
       {record, "describe", "record what a shell command prints"});
  each(policy.recorded_variables, form::kList.labelled("NAME"),
       {record, "record-env", "record this inherited variable too", Option::kRepeats});
}

/// What a probe is given, and what it leaves.
struct Setup {
  std::optional<std::string> prepare;
  std::optional<std::string> stdin_file;
  std::string cwd = ".";
  std::string seed = "1";
  Strings inputs;
  Strings output_files;

  Strings inputs_and_stdin() const;
};

void options(auto& each, Is<Setup> auto& setup) {
  using enum Group;
  each(setup.prepare, form::kScript,
       {launch, "prepare", "shell command to run before each probe, off budget", Option::kFilled});
  each(setup.stdin_file, form::kFile,
       {launch, "stdin", "standard input (default: none)", Option::kFilled});
  each(setup.cwd, form::kFolder,
       {launch, "cwd", "working directory; {dir} is a scratch folder", Option::kFilled});
  const Form<std::string> kSeed{
      Shape::quantity, "N", [](std::string_view text) { return std::to_string(parse_size(text)); }};
  each(setup.seed, kSeed, {launch, "seed", "{seed}, or what --chance draws them from (default 1)"});
  each(setup.inputs, form::kFile,
       {record, "input", "record the SHA-256 of a file that the target reads"});
  each(setup.output_files, form::kFile,
       {record, "output-file", "take the checksum of a file that it writes"});
}

/// What may differ each time that a search is taken up.
struct Sitting {
  std::optional<double> spend;
  std::optional<double> backstop;
  bool keep = false;
  Strings preload;
};

void options(auto& each, Is<Sitting> auto& sitting) {
  using enum Group;
  each(sitting.spend, form::kDuration,
       {effort, "spend", "cap on the time of the whole search", Option::kIncidental});
  each(sitting.backstop, form::kDuration,
       {effort, "backstop", "give up on a run that --time does not limit", Option::kIncidental});
  each(sitting.preload, form::kList.labelled("MODULES"),
       {launch, "preload", "import these Python modules once, and fork each probe",
        Option::kIncidental});
  each(sitting.keep, form::kFlag,
       {record, "keep", "keep each probe's scratch folder", Option::kIncidental});
}

/// Whether an estimate ended for want of time, and this sitting has more.
bool can_be_sharpened(const Record& record, const Sitting& sitting);

struct Order : Setup, Sitting {
  Request request;
  Budget budget;
  Problem problem;  ///< Its budget lacks any share, until a machine has worked that out.
  Criteria criteria;
  Policy policy;
  Workers workers;
  Formulas formulas{};
  bool is_of_files = false;
  bool is_random = false;
  std::set<std::string, std::less<>>
      size_names{};  ///< The placeholders, besides n, that follow it.

  Bindings bind(const Subject& subject, std::string dir) const;
  /// The command for those bindings.
  Strings command(const Bindings& bindings) const;
  /// That of the first run of a size, the second, and so on. Orders with one --seed share them.
  std::string fresh_seed(Size n, int run) const;
  bool mentions_size(std::string_view text) const;
  /// The size, the file or a fresh seed.
  bool mentions_subject(std::string_view text) const;
  /// Whether the text differs from probe to probe.
  bool varies(std::string_view text) const {
    return mentions_subject(text) || mentions_scratch(text);
  }

  std::optional<double> limit(std::string_view resource) const;
  fs::path working_directory(const Bindings& bindings) const;
  /// A file to read: in the working directory if it is there, or else where the order was given.
  fs::path locate(const std::string& name, const Bindings& bindings) const;
};

const Options& order_options();

/// All but the budget and sizes, and with no demand for a command: enough to describe a machine.
Order parse_setup(const Request& request);
/// Throws UserError.
Order parse_order(const Request& request);
/// Throws UserError at what only a new order is refused for, as a recorded one must still resume.
void check_new(const Request& request);

/// Names in braces that nothing fills. They reach the target as they stand, as awk's {print} must.
std::set<std::string> stray_placeholders(const Request& request);

bool mentions_seed(const Request& request);

/// The variables that --threads sets.
const Strings& thread_variables();

}  // namespace howbig
