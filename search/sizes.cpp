#include <algorithm>
#include <stdexcept>

#include "howbig/search.hpp"

namespace howbig {

Sizes Sizes::range(Size min, std::optional<Size> max, Size multiple_of) {
  if (min < 0 || multiple_of < 1) {
    throw std::invalid_argument("sizes start at 0, and their step at 1");
  }
  const Size top = max.value_or(kLargestSize);
  Sizes sizes;
  sizes.stride_ = multiple_of;
  sizes.capped_ = max.has_value();
  sizes.last_ = top - top % multiple_of;
  if (top < 0 || sizes.last_ < min) throw std::invalid_argument("no size is allowed");
  sizes.first_ = min + (sizes.last_ - min) % multiple_of;
  return sizes;
}

Sizes Sizes::powers(Size base, Size min, std::optional<Size> max) {
  if (base < 2) throw std::invalid_argument("the base of the powers must be 2 or more");
  std::vector<Size> powers;
  for (Size n = 1; n <= max.value_or(kLargestSize); n *= base) {
    if (n >= min) powers.push_back(n);
    if (n > kLargestSize / base) break;
  }
  Sizes sizes = list(std::move(powers));
  sizes.capped_ = max.has_value();
  return sizes;
}

Sizes Sizes::list(std::vector<Size> sizes) {
  std::ranges::sort(sizes);
  if (sizes.empty()) throw std::invalid_argument("no size is allowed");
  Sizes listed = range(sizes.front(), sizes.back());
  listed.listed_ = std::move(sizes);
  return listed;
}

Size Sizes::round_down(Size n) const {
  n = std::clamp(n, first_, last_);
  if (listed_.empty()) return n - n % stride_;
  return *std::prev(std::ranges::upper_bound(listed_, n));
}

Size Sizes::round_up(Size n) const {
  n = std::clamp(n, first_, last_);
  if (listed_.empty()) return n + (last_ - n) % stride_;
  return *std::ranges::lower_bound(listed_, n);
}

}  // namespace howbig
