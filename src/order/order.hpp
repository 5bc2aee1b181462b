// Everything that defines a search, parsed and checked as far as that needs no machine.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/files.hpp"
#include "order/condition.hpp"
#include "order/pattern.hpp"
#include "order/placeholders.hpp"
#include "order/problem.hpp"
#include "order/request.hpp"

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

struct Order {
  Request request;
  Problem problem;
  Criteria criteria;
  Policy policy;

  std::optional<std::string> prepare;
  std::optional<std::string> stdin_file;
  std::string cwd;
  std::string seed;
  Strings inputs;
  Strings output_files;
  std::optional<double> spend;
  std::optional<double> backstop;
  bool keep = false;

  std::optional<double> limit(std::string_view resource) const;
  fs::path working_directory(const Bindings& bindings) const;
  /// A file to read: in the working directory if it is there, or else where the order was given.
  fs::path locate(const std::string& name, const Bindings& bindings) const;
};

/// These throw UserError.
Policy parse_policy(const Settings& settings);
/// All but the budget and sizes, and with no demand for a command: enough to describe a machine.
Order parse_setup(Request request);
Order parse_order(Request request, const Capacity& capacity);

/// The variables that --threads sets.
const Strings& thread_variables();

}  // namespace howbig
