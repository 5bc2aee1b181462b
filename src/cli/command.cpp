#include "cli/command.hpp"

#include <algorithm>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "base/error.hpp"
#include "base/files.hpp"

namespace howbig {

namespace po = boost::program_options;

const std::vector<Command>& commands() {
  static const std::vector<Command> kCommands{
      run_command(),       resume_command(),  forecast_command(), next_command(),
      study_command(),     job_command(),     status_command(),   report_command(),
      reproduce_command(), compare_command(), env_command(),      manual_command()};
  return kCommands;
}

bool Command::takes_command() const {
  return std::any_of(usages.begin(), usages.end(),
                     [](auto usage) { return contains(usage, "-- COMMAND"); });
}

Request Arguments::request() const {
  Request request{command, settings, full_path(".")};
  std::erase_if(request.settings.values,
                [](const auto& entry) { return find_order_option(entry.first) == nullptr; });
  return request;
}

void Arguments::expect_operands(const Strings& names) const {
  if (operands.size() < names.size()) refuse("{} is missing; see --help", names[operands.size()]);
  if (operands.size() > names.size()) {
    refuse(
        "unexpected argument '{}'{}", operands[names.size()],
        names.empty() ? "; options come first, then --, then the command to run" : "; see --help");
  }
}

std::vector<Option> options_for(const Strings& groups_and_names, std::vector<Option> own) {
  std::vector<Option> options;
  for (const Option& option : order_options()) {
    if (matches_any(groups_and_names, std::string(option.group)) ||
        matches_any(groups_and_names, std::string(option.name))) {
      options.push_back(option);
    }
  }
  options.insert(options.end(), own.begin(), own.end());
  options.insert(options.end(),
                 {{"output", "json", "", "print the result as one JSON object"},
                  {"output", "quiet", "", "print no progress or summary, only warnings"},
                  {"output", "help", "", "show this help"}});
  return options;
}

Arguments parse_arguments(const Command& command, const Strings& words) {
  Arguments arguments;
  const auto dashes = std::find(words.begin(), words.end(), "--");
  po::options_description description;
  Strings known;
  for (const Option& option : command.options) {
    std::string name(option.name);
    known.push_back("--" + name);
    if (name == "help" || name == "quiet") name += std::string(",") + name.front();
    description.add_options()(
        name.c_str(), option.is_flag() ? po::bool_switch()
                                       : static_cast<po::value_semantic*>(po::value<Strings>()));
  }
  try {
    const auto parsed =
        po::command_line_parser(Strings(words.begin(), dashes))
            .options(description)
            .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
            .run();
    for (const po::option& given : parsed.options) {
      if (given.position_key >= 0) {
        arguments.operands.push_back(given.value.front());
        continue;
      }
      const Option& option =
          *std::find_if(command.options.begin(), command.options.end(),
                        [&](const Option& o) { return o.name == given.string_key; });
      Strings& values = arguments.settings.values[given.string_key];
      if (!option.is_flag() && given.value.front().starts_with("--") &&
          given.original_tokens.size() > 1) {
        refuse("--{} needs a value, {}", option.name, option.value);
      }
      if (!values.empty() && !option.repeats()) {
        if (option.is_flag()) continue;
        refuse("--{} is given twice; keep one", option.name);
      }
      values.push_back(option.is_flag() ? "" : given.value.front());
    }
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name().substr(0, error.get_option_name().find('='));
    std::string hint = suggestion(name, known);
    if (hint.empty()) {
      hint = command.takes_command() && dashes == words.end()
                 ? "; if it is the target's, put -- before the command"
                 : "; see --help";
    }
    refuse("howbig {} has no option {}{}", command.name, name, hint);
  } catch (const po::error& error) {
    refuse("{}", error.what());
  }
  Strings& rest = command.takes_command() ? arguments.command : arguments.operands;
  if (dashes != words.end()) rest.insert(rest.end(), dashes + 1, words.end());
  return arguments;
}

}  // namespace howbig
