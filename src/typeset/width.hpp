// How much room a paper has for a table or a figure.
#pragma once

#include "base/names.hpp"

namespace howbig {

enum class Width { column, page };
constexpr auto names_of(Width) { return std::array{"column", "page"}; }

/// Those of LaTeX's `article`, which are narrower than any usual class's.
constexpr double points_across(Width width) { return width == Width::column ? 228 : 343; }

}  // namespace howbig
