#include "probe/signatures.hpp"

#include <array>
#include <cstring>
#include <set>

#include "order/pattern.hpp"

namespace howbig {
namespace {

// A regular expression reads every byte, which is too slow beside hashing. The last seven bytes of
// any text cover a whole four-byte word at a multiple of four, so it is enough to look up just
// those words, in a table of the four that each text's ending can make.
class WordFilter {
 public:
  static constexpr std::size_t kWord = 4;

  WordFilter() {
    add(kReportMark);
    for (const Signature& signature : signatures()) add(signature.text);
  }
  bool may_match(const char* word) const {
    return hashed_[slot(word)] && words_.contains({word, kWord});
  }

 private:
  static std::size_t slot(const char* word) {
    std::uint32_t value = 0;
    std::memcpy(&value, word, kWord);
    return value * 0x9E3779B1U >> 17;
  }
  void add(std::string_view text) {
    for (std::size_t back = kWord; back < 2 * kWord; ++back) {
      const std::string_view word = text.substr(text.size() - back, kWord);
      words_.insert(word);
      hashed_[slot(word.data())] = true;
    }
  }

  std::set<std::string_view> words_;
  std::array<bool, 1 << 15> hashed_{};
};

}  // namespace

const std::vector<Signature>& signatures() {
  using enum Signature::Counts;
  constexpr std::string_view kOwn = "program_limit";
  static const std::vector<Signature> kSignatures{
      {"max search depth too small", always, Outcome::failed, ""},
      {"VECTORSZ too small", always, Outcome::failed, ""},
      {"pan: out of memory", always, Outcome::memout, kOwn},
      {"pan: reached -DMEMLIM", always, Outcome::memout, kOwn},
      {"java.lang.OutOfMemoryError", always, Outcome::memout, kOwn},
      {"INDETERMINATE", as_a_line, Outcome::failed, ""},
      {"c UNKNOWN", as_a_line, Outcome::failed, ""},
      {"s UNKNOWN", as_a_line, Outcome::failed, ""},

      {"CUDA out of memory", when_failing, Outcome::memout, "gpu_memory"},
      {"CUDA error: out of memory", when_failing, Outcome::memout, "gpu_memory"},
      {"CUBLAS_STATUS_ALLOC_FAILED", when_failing, Outcome::memout, "gpu_memory"},
      {"RESOURCE_EXHAUSTED", when_failing, Outcome::memout, "gpu_memory"},
      {"std::bad_alloc", when_failing, Outcome::memout, kOwn},
      {"memory allocation of", when_failing, Outcome::memout, kOwn},
      {"MemoryError", when_failing, Outcome::memout, kOwn},
      {"Unable to allocate", when_failing, Outcome::memout, kOwn},
      {"out of memory", when_failing, Outcome::memout, kOwn},
      {"Out of memory", when_failing, Outcome::memout, kOwn},
      {"Out_of_memory", when_failing, Outcome::memout, kOwn},
      {"annot allocate memory", when_failing, Outcome::memout, kOwn},
      {"cannot allocate vector", when_failing, Outcome::memout, kOwn},
      {"Heap exhausted", when_failing, Outcome::memout, kOwn},
      {"memory exhausted", when_failing, Outcome::memout, kOwn},
  };
  return kSignatures;
}

void for_each_suspect_line(std::string_view lines,
                           const std::function<void(std::string_view)>& visit) {
  constexpr std::size_t kWord = WordFilter::kWord;
  static const WordFilter kFilter;
  for (std::size_t at = 0; at + kWord <= lines.size(); at += kWord) {
    if (!kFilter.may_match(&lines[at])) continue;
    const std::string_view line = line_around(lines, at);
    visit(line);
    at = static_cast<std::size_t>(line.end() - lines.begin()) / kWord * kWord;
  }
}

bool shows(const Signature& signature, std::string_view line) {
  return signature.counts == Signature::Counts::as_a_line ? trim(line) == signature.text
                                                          : contains(line, signature.text);
}

}  // namespace howbig
