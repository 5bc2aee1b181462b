// The recent bytes of a stream, from which passages are quoted with their secrets hidden.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace howbig {

class Transcript {
 public:
  /// A secret may reach this far beyond a passage, which is therefore read only with the bytes on
  /// both sides of it, and only once those have come.
  static constexpr std::size_t kLongestSecret = 4 << 10;

  struct Passage {
    std::uint64_t offset = 0;
    std::size_t size = 0;
    std::string saved{};  ///< With both sides, once the transcript has let go of it.
  };

  void add(std::string_view bytes) { recent_ += bytes; }
  std::uint64_t size() const { return forgotten_ + recent_.size(); }
  std::size_t held() const { return recent_.size(); }
  /// All from an offset that is still held.
  std::string_view from(std::uint64_t offset) const;
  /// Of a view that `from` gave since the last change.
  Passage passage(std::string_view part) const;

  /// Each passage that is still wanted must go through `save` before `forget`, with the same
  /// offset.
  void save(Passage& passage, std::uint64_t before) const;
  void forget(std::uint64_t before);

  std::string redacted(const Passage& passage) const;

 private:
  std::string_view with_both_sides(const Passage& passage) const;

  std::string recent_;
  std::uint64_t forgotten_ = 0;
};

}  // namespace howbig
