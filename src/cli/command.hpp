// A subcommand: its help, its options and what it does.
#pragma once

#include <string_view>
#include <vector>

#include "order/forms.hpp"

namespace howbig {

/// The options that every command has.
struct Display {
  bool json = false;
  bool quiet = false;
  bool help = false;
};

void options(auto& each, Is<Display> auto& display) {
  each(display.json, form::kFlag, {Group::output, "json", "print the result as one JSON object"});
  each(display.quiet, form::kFlag,
       {Group::output, "quiet", "print no progress or summary, only warnings", Option::kShort});
  each(display.help, form::kFlag, {Group::output, "help", "show this help", Option::kShort});
}

struct DryRun {
  bool wanted = false;
};

void options(auto& each, Is<DryRun> auto& dry_run) {
  each(dry_run.wanted, form::kFlag,
       {Group::record, "dry-run", "check and show what would run, running nothing"});
}

struct Arguments : Display {
  Settings settings;
  Strings operands;
  Strings command;  ///< What follows "--".

  template <class Struct>
  Struct get() const {
    return parse<Struct>(settings);
  }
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
  Options options;
  int (*run)(const Arguments& arguments);
  bool takes_command = false;
};

const std::vector<Command>& commands();
std::vector<Command> search_commands();
std::vector<Command> study_commands();
std::vector<Command> record_commands();
std::vector<Command> steering_commands();
Command manual_command();

/// Throws UserError.
Arguments parse_arguments(const Command& command, const Strings& words);

/// These of an order's options, by name or by wildcard, then `own` and Display's; in their groups.
Options options_with(const Strings& of_an_order, Options own);

}  // namespace howbig
