// Puts values into text. In a shell script they stay text, whatever they hold and wherever they
// stand.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace howbig {

enum class Syntax { plain, shell };

struct Splice {
  std::size_t at;
  std::size_t length;
  Strings words;  ///< They replace that stretch, with spaces between them.
};

/// The splices ascend, and do not overlap. In a script, a word that the shell could take for
/// anything but text is assigned to a variable at the start, and that variable stands in its place.
std::string splice(std::string_view text, const std::vector<Splice>& splices, Syntax syntax);

}  // namespace howbig
