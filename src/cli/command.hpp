// A subcommand: its help, its options and what it does.
#pragma once

#include <string_view>
#include <vector>

#include "order/request.hpp"

namespace howbig {

struct Arguments {
  Settings settings;
  Strings operands;
  Strings command;  ///< What follows "--".

  bool json() const { return settings.has("json"); }
  bool quiet() const { return settings.has("quiet"); }
  /// The command and the options that belong to an order, given in the current directory.
  Request request() const;
  /// Throws UserError unless there are exactly these operands: {"DIR"}.
  void expect_operands(const Strings& names) const;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> usages;
  std::vector<std::string_view> examples;
  std::vector<Option> options;
  int (*run)(const Arguments& arguments);

  bool takes_command() const;
};

const std::vector<Command>& commands();

/// Throws UserError.
Arguments parse_arguments(const Command& command, const Strings& words);

/// An order's options of these groups and names, then `own`, then those that every command has.
std::vector<Option> options_for(const Strings& groups_and_names, std::vector<Option> own = {});

Command run_command();
Command resume_command();
Command forecast_command();
Command next_command();
Command study_command();
Command job_command();
Command status_command();
Command report_command();
Command reproduce_command();
Command compare_command();
Command env_command();
Command manual_command();

}  // namespace howbig
