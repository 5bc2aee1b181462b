#include "probe/transcript.hpp"

#include <algorithm>
#include <ranges>

#include "order/secrets.hpp"

namespace howbig {
namespace {

constexpr std::string_view kPartOfSecret = "[secret]";

std::size_t bytes_before(const Transcript::Passage& passage) {
  return std::min<std::uint64_t>(passage.offset, Transcript::kLongestSecret);
}

// `redact` knows only whole secrets. Where a cut splits one, the text that ends at the cut redacts
// differently from the text that goes on, and only what the two agree on is safe.
std::string redact_between(std::string_view text, std::size_t from, std::size_t to) {
  const std::string whole = redact(std::string(text));
  if (whole == text) return whole.substr(from, to - from);
  const std::string left = redact(std::string(text.substr(0, to)));
  const std::string right = redact(std::string(text.substr(from)));
  const auto end = std::ranges::mismatch(whole, left);
  const auto start = std::ranges::mismatch(std::views::reverse(whole), std::views::reverse(right));
  const bool splits_end = end.in2 != left.end();
  const bool splits_start = start.in2 != right.rend();
  if (start.in1.base() >= end.in1) return std::string(kPartOfSecret);
  return std::string(splits_start ? kPartOfSecret : "")
      .append(start.in1.base(), end.in1)
      .append(splits_end ? kPartOfSecret : "");
}

}  // namespace

std::string_view Transcript::from(std::uint64_t offset) const {
  return std::string_view(recent_).substr(offset - forgotten_);
}

Transcript::Passage Transcript::passage(std::string_view part) const {
  if (part.empty()) return {};
  return {forgotten_ + static_cast<std::size_t>(part.data() - recent_.data()), part.size()};
}

std::string_view Transcript::with_both_sides(const Passage& passage) const {
  if (!passage.saved.empty()) return passage.saved;
  const std::size_t lead = bytes_before(passage);
  return from(passage.offset - lead).substr(0, lead + passage.size + kLongestSecret);
}

void Transcript::save(Passage& passage, std::uint64_t before) const {
  if (passage.size > 0 && passage.saved.empty() &&
      passage.offset - bytes_before(passage) < before) {
    passage.saved = with_both_sides(passage);
  }
}

void Transcript::forget(std::uint64_t before) {
  recent_.erase(0, before - forgotten_);
  forgotten_ = before;
}

std::string Transcript::redacted(const Passage& passage) const {
  if (passage.size == 0) return {};
  const std::size_t lead = bytes_before(passage);
  return redact_between(with_both_sides(passage), lead, lead + passage.size);
}

}  // namespace howbig
