#include "cli/help.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/terminal.hpp"

namespace howbig {
namespace {

std::string heading(std::string_view text) {
  return "\n" + paint(Tone::strong, text, Stream::out) + "\n";
}

}  // namespace

const std::vector<Strings>& exit_statuses() {
  static const std::vector<Strings> kStatuses{
      {"0", "an answer: the bound is proven, or the largest allowed size fits"},
      {"1", "no size fits; or compared results differ"},
      {"2", "bad usage or input, a refused order, or a record that cannot be written"},
      {"3", "the target breaks before it reaches the budget"},
      {"4", "unfinished: --spend or a backstop ran out, or cost never grew"},
      {"128+N", "stopped by signal N; the record is intact and can be resumed"}};
  return kStatuses;
}

std::string overview_help() {
  std::vector<Strings> rows;
  for (const Command& command : commands()) {
    rows.push_back({std::string(command.name), std::string(command.summary)});
  }
  return fmt::format(
      "howbig: {}\n{}  {}\n{}{}{}{}\nEach command explains itself: howbig run --help\n", kPitch,
      heading("Example"), commands().front().examples.front(), heading("Commands"), columns(rows),
      heading("Exit status"), columns(exit_statuses()));
}

std::string command_help(const Command& command) {
  std::string text =
      fmt::format("howbig {}: {}\n{}", command.name, command.summary, heading("Usage"));
  for (const std::string_view usage : command.usages) {
    text += fmt::format("  howbig {} {}\n", command.name, usage);
  }
  if (command.takes_command) {
    text +=
        "\n  In COMMAND, {n} is the size ({n:03} pads it), {dir} a scratch folder and {seed} the\n"
        "  seed. It is run as it stands, without a shell.\n";
  }
  text += heading("Examples");
  for (const std::string_view example : command.examples) text += fmt::format("  {}\n", example);
  for (std::optional<Group> group; const Option& option : command.options) {
    if (std::exchange(group, option.group) != option.group) text += heading(name_of(option.group));
    text +=
        fmt::format("  {:27} {}\n", fmt::format("--{} {}", option.name, option.label), option.help);
  }
  return text;
}

}  // namespace howbig
