#include "probe/word_search.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"

// A regular expression reads every byte, which is too slow beside hashing. Any seven bytes of a
// text cover a whole four-byte word at a multiple of four, so it is enough to look up just those
// words, in a table of the four that each text's seven can make.
namespace howbig {
namespace {

constexpr std::size_t kWord = 4;
constexpr std::size_t kStretch = 2 * kWord - 1;

std::size_t slot_of_word(const char* word) {
  constexpr std::uint32_t kLowerCase = 0x20202020;
  std::uint32_t value = 0;
  std::memcpy(&value, word, kWord);
  return (value | kLowerCase) * 0x9E3779B1U >> 17;
}

// Where the seven bytes start that ordinary text is least likely to hold.
std::size_t rarest_stretch(std::string_view text) {
  const auto rarity = [&](std::size_t from) {
    constexpr std::string_view kCommonestFirst = "etaoinsrlcdumphfg ";
    std::size_t sum = 0;
    for (const char letter : text.substr(from, kStretch)) {
      sum += std::min(kCommonestFirst.find(letter), kCommonestFirst.size());
    }
    return sum;
  };
  std::size_t best = 0;
  for (std::size_t from = 1; from + kStretch <= text.size(); ++from) {
    if (rarity(from) > rarity(best)) best = from;
  }
  return best;
}

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

WordSearch::Hit hit_around(std::string_view lines, std::size_t offset) {
  std::size_t start = offset;
  std::size_t end = offset;
  while (start > 0 && !ends_line(lines[start - 1])) --start;
  while (end < lines.size() && !ends_line(lines[end])) ++end;
  return {lines.substr(start, end - start), offset - start};
}

}  // namespace

WordSearch::WordSearch(const std::vector<std::string_view>& texts) {
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const bool starts_line = texts[index].starts_with('^');
    const std::string text = lower(texts[index].substr(starts_line ? 1 : 0));
    const std::size_t stretch = rarest_stretch(text);
    for (std::size_t lead = stretch; lead < stretch + kWord; ++lead) {
      std::uint8_t& bucket = bucket_of_slot_.at(slot_of_word(&text.at(lead)));
      if (bucket == 0) {
        bucket = static_cast<std::uint8_t>(buckets_.size());
        buckets_.emplace_back();
      }
      buckets_[bucket].push_back({text, index, lead, starts_line});
    }
  }
}

bool WordSearch::Candidate::surrounds(std::string_view lines, std::size_t word) const {
  if (word < lead || word - lead + text.size() > lines.size()) return false;
  const std::size_t start = word - lead;
  if (starts_line && start > 0 && !ends_line(lines[start - 1])) return false;
  return std::equal(text.begin(), text.end(), &lines[start],
                    [](char wanted, char found) { return (wanted | ' ') == (found | ' '); });
}

std::size_t WordSearch::next_word(std::string_view lines, std::size_t from) const {
  const auto bucket = [&](std::size_t word) {
    return bucket_of_slot_[slot_of_word(lines.data() + from + word * kWord)];
  };
  while (from + 4 * kWord <= lines.size() && (bucket(0) | bucket(1) | bucket(2) | bucket(3)) == 0) {
    from += 4 * kWord;
  }
  while (from + kWord <= lines.size() && bucket(0) == 0) from += kWord;
  return from;
}

void WordSearch::for_each_hit(std::string_view lines,
                              const std::function<void(const Hit&)>& visit) const {
  Hit hit;
  std::size_t line_end = 0;
  for (std::size_t at = next_word(lines, 0); at + kWord <= lines.size();
       at = next_word(lines, at + kWord)) {
    for (const Candidate& candidate : buckets_[bucket_of_slot_[slot_of_word(&lines[at])]]) {
      if (!candidate.surrounds(lines, at)) continue;
      if (const std::size_t start = at - candidate.lead; start >= line_end) {
        if (hit.texts.any()) visit(hit);
        hit = hit_around(lines, start);
        line_end = start - hit.column + hit.line.size();
      }
      hit.texts.set(candidate.index);
    }
  }
  if (hit.texts.any()) visit(hit);
}

}  // namespace howbig
