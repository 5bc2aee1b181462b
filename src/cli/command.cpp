#include "cli/command.hpp"

#include <algorithm>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>

#include "order/order.hpp"

namespace howbig {
namespace {

namespace po = boost::program_options;

// Values stay text here, since a record keeps them as typed and a study file's go the same way.
const po::value_semantic* semantic_of(const Option& option) {
  if (option.shape == Shape::flag) return po::value<Strings>()->zero_tokens();
  if (option.has(Option::kRepeats)) return po::value<Strings>();
  return po::value<std::string>();
}

[[noreturn]] void refuse_missing_value(const Command& command, std::string_view name) {
  refuse_option(name, "it needs a value, as in --{} {}", name,
                find_option(command.options, name)->label);
}

void read_words(const Command& command, const Strings& words, Arguments& arguments) {
  po::options_description description;
  for (const Option& option : command.options) {
    std::string name(option.name);
    if (option.has(Option::kShort)) name += std::string(",") + name.front();
    description.add_options()(name.c_str(), semantic_of(option));
  }
  const auto style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::parsed_options parsed =
      po::command_line_parser(words).options(description).style(style).run();
  po::variables_map checked;
  po::store(parsed, checked);
  for (const po::option& given : parsed.options) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (value.starts_with("--") && given.original_tokens.size() > 1) {
      refuse_missing_value(command, given.string_key);
    }
    (given.position_key >= 0 ? arguments.operands : arguments.settings[given.string_key])
        .push_back(value);
  }
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> kCommands = [] {
    std::vector<Command> all;
    for (const auto& some : {search_commands(),
                             study_commands(),
                             record_commands(),
                             steering_commands(),
                             {manual_command()}}) {
      all.append_range(some);
    }
    return all;
  }();
  return kCommands;
}

Request Arguments::request() const {
  Request request{command, settings, full_path(".")};
  std::erase_if(request.settings, [](const auto& entry) {
    return find_option(order_options(), entry.first) == nullptr;
  });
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

Options options_with(const Strings& of_an_order, Options own) {
  Options all;
  std::ranges::copy_if(order_options(), std::back_inserter(all), [&](const Option& option) {
    return matches_any(of_an_order, std::string(option.name));
  });
  std::ranges::move(own, std::back_inserter(all));
  std::ranges::move(options_of<Display>(), std::back_inserter(all));
  std::ranges::stable_sort(all, {}, &Option::group);
  return all;
}

Arguments parse_arguments(const Command& command, const Strings& words) {
  Arguments arguments;
  const auto dashes = std::ranges::find(words, "--");
  try {
    read_words(command, {words.begin(), dashes}, arguments);
  } catch (const po::unknown_option& error) {
    Strings known;
    for (const Option& option : command.options) known.push_back(fmt::format("--{}", option.name));
    const std::string name = error.get_option_name().substr(0, error.get_option_name().find('='));
    std::string hint = suggestion(name, known);
    if (hint.empty()) {
      hint = command.takes_command && dashes == words.end()
                 ? "; if it is the target's, put -- before the command"
                 : "; see --help";
    }
    refuse("howbig {} has no option {}{}", command.name, name, hint);
  } catch (const po::multiple_occurrences& error) {
    refuse("{} is given twice; keep one", error.get_option_name());
  } catch (const po::invalid_syntax& error) {
    if (error.kind() != po::invalid_syntax::missing_parameter) refuse("{}", error.what());
    refuse_missing_value(command, error.get_option_name().substr(2));
  } catch (const po::error& error) {
    refuse("{}", error.what());
  }
  Strings& rest = command.takes_command ? arguments.command : arguments.operands;
  if (dashes != words.end()) rest.insert(rest.end(), dashes + 1, words.end());
  static_cast<Display&>(arguments) = arguments.get<Display>();
  return arguments;
}

}  // namespace howbig
