#include <unistd.h>

#include "app/node.hpp"
#include "base/error.hpp"
#include "base/signals.hpp"
#include "cli/help.hpp"
#include "cli/terminal.hpp"
#include "supervisor/gpu_holder.hpp"
#include "supervisor/supervise.hpp"

namespace howbig {
namespace {

const Command& command_named(const std::string& name) {
  Strings names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  if (name.starts_with("--")) refuse("a command comes first, as in: howbig run {} ...", name);
  const std::string hint = suggestion(name, names);
  refuse("there is no command '{}'{}", name, hint.empty() ? "; see howbig --help" : hint);
}

int dispatch(const Strings& words) {
  if (words.empty()) {
    say(overview_help());
    return kRefused;
  }
  const std::string& first = words.front();
  if (first == kSupervisorArgument) return supervise();
  if (first == kHolderArgument) return hold_gpu();
  if (first == kNodeArgument) {
    Observer unseen;
    Context context{unseen};
    serve_as_node(STDIN_FILENO, STDOUT_FILENO, context);
  } else if (first == "--version") {
    print("howbig " HOWBIG_VERSION "\n");
  } else if (first == "--help" || first == "-h" || first == "help") {
    print(words.size() > 1 ? command_help(command_named(words[1])) : overview_help());
  } else {
    const Command& command = command_named(first);
    const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
    if (!arguments.help) return command.run(arguments);
    print(command_help(command));
  }
  return 0;
}

}  // namespace
}  // namespace howbig

int main(int argc, char** argv) {
  using namespace howbig;
  try {
    prepare_process();
    return dispatch({argv + 1, argv + argc});
  } catch (const Stopped& stopped) {
    if (!stopped.record.empty()) {
      complain(fmt::format("stopped by {}; to go on: howbig resume {}", signal_name(stopped.signal),
                           shell_quote(stopped.record)));
    }
    return 128 + stopped.signal;
  } catch (const UserError& error) {
    complain(error.what());
  } catch (const fs::filesystem_error& error) {
    complain(error.what());
  } catch (const std::exception& error) {
    complain(std::string("internal error, please report it: ") + error.what());
  }
  return kRefused;
}
