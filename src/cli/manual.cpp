// howbig manual: the manual page and the shell completions, made from the commands themselves.
#include "base/error.hpp"
#include "cli/help.hpp"
#include "cli/terminal.hpp"

namespace howbig {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = replace_all(std::string(text), "\\", "\\e");
  return "\\&" + replace_all(replace_all(std::move(escaped), "-", "\\-"), "'", "\\(aq");
}

std::string manual_page() {
  std::string page =
      fmt::format(".TH HOWBIG 1 \"\" \"howbig {}\"\n.SH NAME\nhowbig \\- {}\n.SH SYNOPSIS\n.nf\n",
                  HOWBIG_VERSION, kPitch);
  for (const Command& command : commands()) {
    for (const auto usage : command.usages) {
      page += fmt::format("\\fBhowbig {}\\fR {}\n", command.name, roff(usage));
    }
  }
  page +=
      ".fi\n.SH DESCRIPTION\nhowbig runs COMMAND at growing sizes, predicts where it meets the "
      "budget, and proves that "
      "bound with two runs: one that fits and one just above that does not. In COMMAND, {n} is the "
      "size, {dir} a "
      "scratch folder and {seed} the seed. Every run is recorded in DIR/journal.jsonl. Results go "
      "to standard "
      "output, progress to standard error.\n";
  for (const Command& command : commands()) {
    page += fmt::format(".SH \"howbig {}\"\n{}\n.PP\n.nf\n", command.name, roff(command.summary));
    for (const auto example : command.examples) page += roff(example) + "\n";
    page += ".fi\n";
    for (const Option& option : command.options) {
      page +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::format("--{}", option.name)),
                      roff(option.label), roff(option.help));
    }
  }
  page += ".SH \"EXIT STATUS\"\n";
  for (const Strings& status : exit_statuses()) {
    page += fmt::format(".TP\n{}\n{}\n", status[0], roff(status[1]));
  }
  return page;
}

std::string choices(const Option& option) { return fmt::to_string(fmt::join(option.choices, " ")); }

std::string bash_completion() {
  Strings names;
  std::string cases;
  for (const Command& command : commands()) {
    names.emplace_back(command.name);
    Strings flags;
    for (const Option& option : command.options) {
      flags.push_back(fmt::format("--{}", option.name));
      if (!choices(option).empty()) {
        cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, flags.back(),
                             choices(option));
      }
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, join(flags, " "));
  }
  return fmt::format(R"(_howbig() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *" -- "* ]] && return
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  ((COMP_CWORD == 1)) && words='{} --help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _howbig howbig
)",
                     cases, join(names, " "));
}

std::string zsh_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += " " + shell_quote(fmt::format("{}:{}", command.name, command.summary));
    cases += fmt::format("  {}) _arguments -S", command.name);
    for (const Option& option : command.options) {
      std::string action = choices(option).empty() ? " " : "(" + choices(option) + ")";
      if (option.shape == Shape::path) action = "_files";
      cases +=
          " \\\n    " +
          shell_quote(fmt::format(
              "{}--{}[{}]{}", option.has(Option::kRepeats) ? "*" : "", option.name, option.help,
              option.shape == Shape::flag ? "" : fmt::format(":{}:{}", option.label, action)));
    }
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef howbig\nif ((CURRENT == 2)); then\n  local -a names=({})\n  _describe command "
      "names\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

int manual(const Arguments& arguments) {
  arguments.expect_operands({"man, bash or zsh"});
  const std::string& kind = arguments.operands.front();
  if (kind != "man" && kind != "bash" && kind != "zsh") {
    refuse("'{}' is not one of man, bash and zsh", kind);
  }
  print(kind == "man" ? manual_page() : (kind == "bash" ? bash_completion() : zsh_completion()));
  return 0;
}

}  // namespace

Command manual_command() {
  return {"manual",
          "print the manual page, or completions for a shell",
          {"man|bash|zsh"},
          {"howbig manual man | man -l -", "source <(howbig manual bash)"},
          {*find_option(options_of<Display>(), "help")},
          manual};
}

}  // namespace howbig
