#pragma once

#include <concepts>

namespace howbig {

/// The struct, const or not, so that one list of its members serves to read it and to write it.
template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

}  // namespace howbig
