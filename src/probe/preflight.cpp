#include "probe/preflight.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "order/named_files.hpp"
#include "order/python_command.hpp"

namespace howbig {
namespace {

void check_executable(const Order& order, const Bindings& bindings) {
  const std::string& name = order.request.command.front();
  const bool is_path = name.contains("/");
  // It may be made for each size, or exist only for some.
  if (order.varies(name) || (is_path && order.prepare)) return;
  if (is_path && name.front() != '/' && order.mentions_subject(order.cwd)) return;
  const auto path = executable_path(order, bindings);
  if (!path && is_file(order.working_directory(bindings) / name)) {
    refuse("{0} is not on the PATH; write ./{0} for the file here", name);
  }
  if (!path || !fs::exists(*path)) {
    if (name.contains(" ")) {
      refuse("there is no program '{}'; give the command unquoted, or as: sh -c '...'", name);
    }
    if (!path) refuse("{} is not on the PATH; install it, or give its path", name);
    refuse("{} does not exist{}; build it first, or give its full path", name,
           order.cwd == "." ? "" : " in " + order.cwd);
  }
  if (!is_file(*path)) refuse("{} is not a program", name);
  if (::access(path->c_str(), X_OK) != 0) refuse("{0} is not executable; try: chmod +x {0}", name);
  const std::string start = read_file(*path, 256).value_or("\177ELF");
  if (start.starts_with("#!")) {
    const auto words = split(std::string_view(start).substr(2, start.find('\n') - 2), " \t");
    if (words.empty() || is_file(words.front())) return;
    refuse("{} asks for the interpreter '{}', which does not exist{}", name,
           printable(words.front()),
           words.front().ends_with('\r') ? "; save the script with Unix line endings" : "");
  }
  if (!start.contains('\0') && !start.starts_with("\177ELF")) {
    refuse("{} has no #! line; add one, or name its interpreter first", name);
  }
}

[[noreturn]] void refuse_input(const fs::path& path, std::string_view kind) {
  refuse(
      "--stdin {} is a {}, which cannot give every probe the same input; save the input to a "
      "file, or have --prepare write one",
      path.string(), kind);
}

}  // namespace

Descriptor open_input(const fs::path& path) {
  // Even opening a pipe would let its writer go on.
  std::error_code absent;
  if (fs::is_fifo(path, absent)) refuse_input(path, "pipe");
  if (fs::is_socket(path, absent)) refuse_input(path, "socket");
  Descriptor input = open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (!input) return input;
  if (::isatty(input.get()) != 0) refuse_input(path, "terminal");
  ::fcntl(input.get(), F_SETFL, 0);
  return input;
}

void check_launchable(const Order& order) {
  const Bindings bindings = first_bindings(order);
  if (!order.varies(order.cwd) && !is_folder(order.working_directory(bindings))) {
    refuse("the working directory {} does not exist", order.working_directory(bindings).string());
  }
  check_executable(order, bindings);
  if (!order.preload.empty() && !python_command(order, bindings)) {
    refuse_option("preload",
                  "it needs a command that runs Python itself, such as python train.py, python -m "
                  "train or sage -python model.py; leave it out for any other");
  }
  if (order.stdin_file) open_input(order.locate(*order.stdin_file, bindings));
  if (order.prepare) return;
  for (const std::string& name : order.inputs_and_stdin()) {
    const fs::path path = order.locate(name, bindings);
    if (order.varies(name) || order.mentions_subject(order.cwd)) continue;
    if (::access(path.c_str(), R_OK) != 0) refuse_errno("cannot read {}", name);
    if (is_folder(path)) refuse("{} is a folder; name the files in it", name);
  }
}

}  // namespace howbig
