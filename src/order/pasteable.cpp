#include "order/pasteable.hpp"

#include "base/spawn.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

// It stands for {dir} until the words are quoted.
constexpr std::string_view kScratch = "/howbig-scratch-folder";

// One word, in which the scratch folder and each secret come from a variable.
std::string word_with_variables(std::string_view text) {
  static const Pattern kVariable(fmt::format(R"(({}|\{{secret:[A-Za-z_]\w*\}}))", kScratch));
  const std::string_view mark = kVariable.capture(text);
  if (mark.empty()) return shell_quote(text);
  const std::string_view before = text.substr(0, text.find(mark));
  const std::string_view after = text.substr(before.size() + mark.size());
  const std::string_view name = mark == kScratch ? "dir" : split(mark, ":}").at(1);
  return fmt::format("{}\"${}\"{}", before.empty() ? "" : shell_quote(before), name,
                     after.empty() ? "" : word_with_variables(after));
}

std::string line_with_variables(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(word_with_variables(word));
  return join(quoted, " ");
}

// As Order::locate would find it.
std::string redirection(const Order& order, const Bindings& bindings) {
  const fs::path name = bindings.fill(*order.stdin_file);
  const std::string near = word_with_variables(name.native());
  if (order.cwd == "." || name.is_absolute()) return " < " + near;
  return fmt::format(R"sh( < "$([ -e {0} ] && printf %s {0} || printf %s {1})")sh", near,
                     word_with_variables((order.request.directory / name).native()));
}

}  // namespace

std::string pasteable(const Order& order, const Subject& subject) {
  const Bindings bindings = order.bind(subject, std::string(kScratch));
  const fs::path directory = fs::path(order.request.directory) / bindings.fill(order.cwd);
  Strings steps{
      "cd " + word_with_variables(order.cwd == "." ? order.request.directory : directory.native())};
  Strings exported{"export"};
  for (const auto& [name, value] : order.policy.environment) {
    exported.push_back(name + "=" + bindings.fill(value));
  }
  if (!order.policy.gpus.empty()) {
    exported.push_back("CUDA_VISIBLE_DEVICES=" + join(order.policy.gpus, ","));
  }
  if (exported.size() > 1) steps.push_back(line_with_variables(exported));
  if (order.prepare) {
    steps.push_back(
        line_with_variables(shell_command(bindings.fill(*order.prepare, Syntax::shell))));
  }
  Strings command = order.command(bindings);
  if (!order.policy.cpus.empty()) {
    command.insert(command.begin(), {"taskset", "-c", format_cpu_list(order.policy.cpus)});
  }
  // A program is meant, even if a keyword or a function has its name.
  steps.push_back("exec " + line_with_variables(command) +
                  (order.stdin_file ? redirection(order, bindings) : ""));
  const std::string script = join(steps, " &&\n ");
  return fmt::format("({}{})", script.contains("\"$dir\"") ? "dir=$(mktemp -d) &&\n " : "", script);
}

}  // namespace howbig
