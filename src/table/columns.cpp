#include "table/columns.hpp"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

struct Meaning {
  std::string name;
  std::vector<Strings> titles;  // Squeezed, in ranks: one of an earlier rank wins.
};

const std::vector<Meaning>& meanings() {
  static const std::vector<Meaning> kMeanings{
      {"n",
       {{"n"},
        {"size", "problemsize", "inputsize", "instancesize"},
        {"batchsize", "batch", "parameter*"}}},
      {"outcome", {{"outcome"}, {"status"}, {"result"}}},
      {"time",
       {{"seconds", "wall", "walltime", "wallclock", "wallclocktime", "wallseconds", "elapsed",
         "elapsedtime", "realtime", "real"},
        {"time", "runtime", "runningtime", "duration", "secs", "sec", "executiontime"},
        {"median", "mediantime"},
        {"mean", "meantime", "t", "s", "ms"}}},
      {"cpu", {{"cpu", "cputime", "cpuseconds"}}},
      {"memory",
       {{"bytes", "peakmemory", "maxmemory", "peakmem", "maxmem", "maxrss", "peakrss"},
        {"memory", "mem", "ram", "rss", "memoryusage", "memoryused"}}},
      {"gpu_memory", {{"gpumemory", "gpubytes", "gpumem", "vram"}}},
  };
  return kMeanings;
}

std::vector<std::string_view> words_of(std::string_view title) {
  return split(title, " \t\r\n_-./()[],#:*");
}

std::string squeezed(const std::vector<std::string_view>& words) {
  return fmt::to_string(fmt::join(words, ""));
}

struct Claim {
  std::size_t rank;
  std::optional<double> unit;
};

// A title is a name, perhaps followed by a unit: "Wall time (ms)", "mem_mb", "time in s".
std::optional<Claim> claim(const Meaning& meaning, const std::string& title) {
  const auto unit_of = is_bytes(meaning.name) ? bytes_in_unit : seconds_in_unit;
  const bool has_units = meaning.name != "n" && meaning.name != "outcome";
  const std::string lowered = lower(title);
  auto words = words_of(lowered);
  if (words.empty()) return {};
  const std::string whole = squeezed(words);
  // "time_min" is as likely a minimum, unlike "time (min)".
  const bool unclear = words.back() == "min" && !contains(lowered, "(") &&
                       !contains(lowered, "[") && !contains(lowered, " in ");
  auto unit = has_units && !unclear ? unit_of(words.back()) : std::nullopt;
  // A tool that splits titles into words makes "Mi B" of MiB.
  if (const auto joined = unit && words.size() > 2
                              ? unit_of(squeezed({words.end() - 2, words.end()}))
                              : std::nullopt) {
    unit = joined;
    words.pop_back();
  }
  if (unit || (meaning.name == "n" && words.back() == "n")) words.pop_back();
  if (unit && !words.empty() && words.back() == "in") words.pop_back();
  for (std::size_t rank = 0; rank < meaning.titles.size(); ++rank) {
    if (matches_any(meaning.titles[rank], whole) ||
        matches_any(meaning.titles[rank], squeezed(words))) {
      return Claim{rank, unit};
    }
  }
  return {};
}

}  // namespace

std::optional<Columns> read_header(const Strings& cells, const Amounts& budget) {
  std::vector<Meaning> wanted = meanings();
  for (const auto& [name, limit] : budget) {
    const auto known = [&name = name](const Meaning& meaning) { return meaning.name == name; };
    if (std::none_of(wanted.begin(), wanted.end(), known)) {
      wanted.push_back({name, {{squeezed(words_of(lower(name)))}}});
    }
  }
  Columns columns;
  std::string clash;
  for (const Meaning& meaning : wanted) {
    std::multimap<std::size_t, Column> claims;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (const auto made = claim(meaning, cells[index])) {
        claims.emplace(made->rank, Column{index, cells[index], made->unit});
      }
    }
    if (claims.empty()) continue;
    const auto& [rank, best] = *claims.begin();
    columns[meaning.name] = best;
    if (claims.count(rank) > 1) {
      clash = fmt::format("both '{}' and '{}' could be the {} column; rename or remove one",
                          best.title, std::next(claims.begin())->second.title,
                          meaning.name == "n" ? "size" : meaning.name);
    }
  }
  if (!columns.contains("n") || columns.size() < 2) return {};
  if (!clash.empty()) refuse("{}", clash);
  return columns;
}

}  // namespace howbig
