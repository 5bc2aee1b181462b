// {n}, {n:03}, {seed}, {dir} and the like. Other braces stay, and so does a shell's ${name}.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "howbig/search.hpp"
#include "order/splice.hpp"

namespace howbig {

/// The value of the name between two braces, a word or several; or nothing to leave it alone.
using Lookup = std::function<std::optional<Strings>(std::string_view name)>;

std::string substitute(std::string_view text, const Lookup& lookup, Syntax syntax = Syntax::plain);

struct Bindings {
  Size n = 0;
  std::string seed{};
  std::string dir{};
  StringMap others{};  ///< {file}, and what is computed.

  std::string fill(std::string_view text, Syntax syntax = Syntax::plain) const;
};

/// Throws UserError at something like {n*2}, which would reach the target as it stands.
void refuse_arithmetic(std::string_view text);

std::set<std::string> placeholders_in(const std::string& text);
bool mentions(std::string_view text, const std::function<bool(std::string_view name)>& is_sought);
bool mentions_scratch(std::string_view text);

}  // namespace howbig
