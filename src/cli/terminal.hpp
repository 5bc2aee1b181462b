// The two streams: results on standard output, everything for people on standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/exit.hpp"
#include "base/json.hpp"

namespace howbig {

/// To standard output. Throws UserError if it cannot be written.
void print(std::string_view text);
inline void print_json(const Json& json) { print(dump(json) + "\n"); }
/// To standard error. A search does not stop because nobody is listening.
void say(std::string_view text);
void complain(std::string_view message);
void warn(const Strings& messages);

enum class Tone { strong = 1, faint = 2, bad = 31, good = 32, notice = 33 };
enum class Stream { out = 1, err = 2 };

bool is_terminal(Stream stream);
/// Coloured, if the stream is a terminal and NO_COLOR is not set.
std::string paint(Tone tone, std::string_view text, Stream stream = Stream::err);
std::size_t terminal_width();

/// Rows with their columns aligned, and nothing in them that a terminal would act on.
std::string columns(const std::vector<Strings>& rows, std::string_view indent = "  ");

}  // namespace howbig
