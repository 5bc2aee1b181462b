#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"

namespace howbig {

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) refuse_errno("cannot write to standard output");
}

void say(std::string_view text) { write_all(STDERR_FILENO, text); }

void complain(std::string_view message) {
  say(fmt::format("{} {}\n", paint(Tone::bad, "howbig:"), printable(message, true)));
}

void warn(const Strings& messages) {
  for (const std::string& message : messages) {
    say(fmt::format("{} {}\n", paint(Tone::notice, "warning:"), printable(message)));
  }
}

bool is_terminal(Stream stream) {
  const char* kind = std::getenv("TERM");
  return ::isatty(static_cast<int>(stream)) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

std::string paint(Tone tone, std::string_view text, Stream stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (!is_terminal(stream) || (no_colour != nullptr && *no_colour != 0)) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(tone), text);
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string columns(const std::vector<Strings>& rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row's last cell may run on, without pushing other rows' columns apart.
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], code_points(row[i]).size());
    }
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += fmt::format("{:{}}  ", printable(row[i]), std::max<std::size_t>(widths[i], 1));
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace howbig
