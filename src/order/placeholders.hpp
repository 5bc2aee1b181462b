// {n}, {n:03}, {seed} and {dir}. Other braces stay, and so does a shell's ${name}.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "howbig/search.hpp"

namespace howbig {

/// The value of the name between two braces, or nothing to leave it alone.
using Lookup = std::function<std::optional<std::string>(std::string_view name)>;

/// In a shell script each value is quoted to suit its place, so that it stays one piece of text.
enum class Syntax { plain, shell };

std::string substitute(std::string_view text, const Lookup& lookup, Syntax syntax = Syntax::plain);

struct Bindings {
  Size n = 0;
  std::string seed{};
  std::string dir{};

  std::string fill(std::string_view text, Syntax syntax = Syntax::plain) const;
};

bool mentions_size(std::string_view text);
/// Whether the text differs from probe to probe.
bool varies(std::string_view text);

}  // namespace howbig
