// Finds the lines that hold any of a few dozen texts, about as fast as output can be hashed.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace howbig {

class WordSearch {
 public:
  static constexpr std::size_t kMostTexts = 63;

  /// A carriage return ends a line too, as a progress bar may precede a message.
  struct Hit {
    std::string_view line;
    std::size_t column = 0;           ///< Where the first text was found.
    std::bitset<kMostTexts> texts{};  ///< Which ones were.
  };

  /// Each text has 7 bytes or more, and matches in any case; after a `^`, only at a line's start.
  explicit WordSearch(const std::vector<std::string_view>& texts);

  void for_each_hit(std::string_view lines, const std::function<void(const Hit&)>& visit) const;

 private:
  struct Candidate {
    std::string text;
    std::size_t index;
    std::size_t lead;  ///< How far into the text the word lies.
    bool starts_line;

    bool surrounds(std::string_view lines, std::size_t word) const;
  };

  std::size_t next_word(std::string_view lines, std::size_t from) const;

  std::array<std::uint8_t, 1 << 15> bucket_of_slot_{};
  std::vector<std::vector<Candidate>> buckets_{1};  ///< The first stays empty.
};

}  // namespace howbig
