#include "probe/signatures.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "order/pattern.hpp"
#include "probe/error_lines.hpp"

namespace howbig {
namespace {

// Words about memory mean nothing until the gravity of their line is known.
enum class Wording { exact, phrase, name };

struct Signature {
  std::string_view clue;  ///< For WordSearch: every line that `form` matches holds it.
  const char* form;
  Sign sign = Sign::memory_error;
  Wording wording = Wording::exact;
};

constexpr Signature phrase(std::string_view clue, const char* form) {
  return {clue, form, Sign::memory_error, Wording::phrase};
}

constexpr Signature name(std::string_view clue, const char* form) {
  return {clue, form, Sign::memory_error, Wording::name};
}

// Ports, terminals and cluster nodes are allocated too.
constexpr const char* kCannotAllocate =
    R"((?i)\b(?:can ?not|can't|could ?n[o']t|(?:unable|failed) to) allocate )"
    R"(.{0,40}?(?:memory|bytes|\d ?[KMGTPE]i?B?\b|vector|array|buffer|heap|tensor|space))";

// The first exact row that matches decides; failing that, the gravest mention of memory.
constexpr std::array kSignatures{
    // Spin words its own aborts like errors in the model, but the latter are few and known.
    Signature{
        " (at depth ",
        R"(pan:(\d+:)? (assertion violated|invalid end state|accept|non-progress cycle)"
        R"(|end state in claim|claim violated|event_trace error|ref to uninitialized|block in d_step)"
        R"(|c_code|.*precondition|x(r|s|\[rs\]) |error to poll|error, partial order))",
        Sign::counterexample},
    Signature{" (at depth ", R"(pan:(\d+:)? )", Sign::aborted},
    Signature{"pan: error", R"(\bpan: error[,:] .*too (small|many))", Sign::aborted},
    Signature{"VECTORSZ", "VECTORSZ (is )?too small", Sign::aborted},
    Signature{"search depth too", "max search depth too small", Sign::cut_short},
    Signature{"Warning: Search ", "Warning: Search (not completed|incomplete)", Sign::no_answer},
    Signature{"-DMEMLIM", "pan: reached -DMEMLIM", Sign::died_of_memory},
    Signature{"pan: out of", R"(\bpan: out of memory)", Sign::died_of_memory},

    Signature{"INDETERMINATE", R"(^\s*(s )?INDETERMINATE\s*$)", Sign::no_answer},
    Signature{"c UNKNOWN", R"(^\s*c UNKNOWN\s*$)", Sign::no_answer},
    Signature{"s UNKNOWN", R"(^\s*s UNKNOWN\s*$)", Sign::no_answer},
    Signature{"^unknown", R"(^(unknown( \([A-Z_]+\))?|UNKNOWN)$)", Sign::no_answer},
    Signature{"^timeout", "^timeout$", Sign::no_answer},
    Signature{"^% SZS status", "^% SZS status (GaveUp|Timeout|ResourceOut|Unknown)",
              Sign::no_answer},

    Signature{"MemoryError",
              R"((^|[\s(])java\.lang\.OutOfMemoryError(:| thrown))"
              R"(|(^|in thread .* |Caused by: )java\.lang\.OutOfMemoryError\s*$)",
              Sign::died_of_memory},
    Signature{"insufficient ", "^# There is insufficient memory for the Java Runtime",
              Sign::died_of_memory},
    Signature{"enough space", "^Could not reserve enough space for ", Sign::died_of_memory},
    Signature{"allocation of", R"(^memory allocation of \d+ bytes failed)", Sign::died_of_memory},

    name("MemoryError", R"(\b(?:\w+\.)*(?:OutOf|OutOfDirect|No|_Array|Arrow)?MemoryError\b)"),
    name("OutOfMemory", R"(\b(?:\w+\.)*(?:OutOfMemoryException|hipErrorOutOfMemory)\b)"),
    name("out_of_memory", R"(\b(?:Out_of_memory|\w*ERROR_OUT_OF_MEMORY)\b)"),
    name("bad_alloc", R"(\bstd::bad_alloc\b)"),
    name("_ALLOC_FAILED", R"(\b\w+_ALLOC_FAILED\b)"),
    name("_ALLOCATION_FAIL", R"(\b\w+_(?:DEVICE|HOST|OBJECT)_ALLOCATION_FAIL(?:ED|URE)\b)"),
    name("ErrorMemoryAlloc", R"(\b(?:cuda|hip)ErrorMemoryAllocation\b)"),
    name("_status_memory_error", R"(\broc\w+_status_memory_error\b)"),
    name("OOM when", R"(\bOOM when allocating)"),
    // gRPC has the same status for quotas and long messages.
    name("RESOURCE_EXHAUSTED",
         R"(^RESOURCE_EXHAUSTED$|(?:Xla|Jax)RuntimeError: RESOURCE_EXHAUSTED)"),

    phrase("out of memory", R"((?i)\bout of memory\b)"),
    phrase("out-of-memory", R"((?i)\bout-of-memory\b)"),
    phrase("t allocate", kCannotAllocate),
    phrase("to allocate", kCannotAllocate),
    phrase("allocating", R"((?i)\berror (?:re)?allocating (?:to )?(?:\d+ bytes|memory))"),
    phrase("allocation fail", R"((?i)\b(?:memory|buffer|heap) allocation fail(?:ed|ure))"),
    phrase("allocation of", R"((?i)\bmemory allocation of .*failed)"),
    phrase("alloc fail", R"((?i)\b\w*(?:m|c|re)alloc fail(?:ed|ure))"),
    phrase("enough memory", R"((?i)\bnot enough memory)"),
    phrase("insufficient ", R"((?i)\binsufficient (?:virtual )?memory)"),
    phrase(" exhausted", R"((?i)\b(?:memory|heap|allowed memory size of \d+ bytes) exhausted)"),
    phrase("exceed memory", "Allocation would exceed memory limit"),

    Signature{"most recent call", R"(Traceback \(most recent call last\))", Sign::traceback},
    Signature{"^usage: ", R"((?i)^usage: \D)", Sign::usage},
    Signature{"^usage:\n", "(?i)^usage:", Sign::usage},
    Signature{"^usage of ", R"(^Usage of \S+:$)", Sign::usage},
};
static_assert(kSignatures.size() < WordSearch::kMostTexts, "kReportMark needs a place too");

const Pattern& form_of(std::size_t row) {
  static const std::vector<Pattern> kForms = [] {
    std::vector<Pattern> forms;
    forms.reserve(kSignatures.size());
    for (const Signature& signature : kSignatures) forms.emplace_back(signature.form);
    return forms;
  }();
  return kForms[row];
}

bool is_about_gpu(std::string_view line) {
  static const Pattern kDevice(
      R"((?i)\b(cuda|cu(blas|dnn|fft|solver|sparse|rand|py|mem)|gpu|roc(m|blas|sparse|fft)|miopen))"
      R"(|\bhip(\b|_|error|malloc|blas|fft|sparse|solver)|device memory|CL_MEM_OBJECT)"
      R"(|resource.?exhausted|OOM when)");
  static const Pattern kHost(R"((?i)\bcpu|(\b|_)host[ _](mem|alloc)|cannot allocate memory)");
  return kDevice.matches(line) && !kHost.matches(line);
}

std::optional<Sign> sign_of(const Mention& mention) {
  // The loader's table of thread-local variables is full, whatever the size.
  if (mention.line.contains("static TLS")) return {};
  switch (gravity_of(mention)) {
    case Gravity::fatal:
      return Sign::died_of_memory;
    case Gravity::error:
      return Sign::memory_error;
    case Gravity::setback:
      return Sign::memory_warning;
    default:
      return {};
  }
}

std::string without_colours(std::string_view line) {
  std::string plain;
  for (std::size_t at = line.find("\033["); at != line.npos; at = line.find("\033[")) {
    plain += line.substr(0, at);
    line.remove_prefix(std::min(line.find_first_not_of("0123456789;", at + 2), line.size() - 1) +
                       1);
  }
  return plain.append(line);
}

}  // namespace

const WordSearch& suspect_lines() {
  static const WordSearch kSearch = [] {
    std::vector<std::string_view> clues;
    clues.reserve(kSignatures.size() + 1);
    for (const Signature& signature : kSignatures) clues.push_back(signature.clue);
    clues.push_back(kReportMark);
    return WordSearch(clues);
  }();
  return kSearch;
}

std::optional<SignatureLine> SignatureReader::read(const WordSearch::Hit& hit, bool ends_stream) {
  const bool only_reports = hit.texts.count() == 1 && hit.texts[kSignatures.size()];
  if (only_reports || (hit.line == previous_ && !ends_stream)) return {};
  previous_ = hit.line;
  const std::string line = without_colours(hit.line);
  std::optional<Sign> gravest;
  for (std::size_t row = 0; row < kSignatures.size(); ++row) {
    if (!hit.texts[row]) continue;
    const Signature& signature = kSignatures.at(row);
    const auto words = form_of(row).first_match(line);
    if (!words) continue;
    if (signature.wording == Wording::exact) {
      gravest = gravest.value_or(signature.sign);
      break;
    }
    const auto sign = sign_of({line, *words, signature.wording == Wording::name, after_usage_,
                               after_traceback_, ends_stream});
    if (sign && (!gravest || *sign < *gravest)) gravest = sign;
  }
  if (!gravest) return {};
  after_usage_ = after_usage_ || gravest == Sign::usage;
  after_traceback_ = after_traceback_ || gravest == Sign::traceback;
  const bool of_memory = gravest >= Sign::died_of_memory && gravest <= Sign::memory_warning;
  return SignatureLine{*gravest, of_memory && is_about_gpu(line)};
}

}  // namespace howbig
