#include "table/titles.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "order/units.hpp"
#include "table/cells.hpp"

namespace howbig {
namespace {

// Squeezed, in ranks.
const std::vector<Strings>* usual_names(const std::string& role) {
  static const std::map<std::string, std::vector<Strings>> kNames{
      {kSizeRole,
       {{"n"}, {"size", "problemsize", "inputsize", "instancesize"}, {"batchsize", "batch"}}},
      {kOutcomeRole, {{"outcome", "status", "result"}}},
      {resource::kTime,
       {{"seconds", "wall", "walltime", "wallclock", "wallclocktime", "wallseconds", "elapsed",
         "elapsedtime", "realtime", "real"},
        {"time", "runtime", "runningtime", "duration", "secs", "sec", "executiontime"},
        {"median", "mediantime"},
        {"mean", "meantime", "t", "s", "ms"}}},
      {resource::kCpu, {{"cpu", "cputime", "cpuseconds"}}},
      {resource::kMemory,
       {{"bytes", "peakmemory", "maxmemory", "peakmem", "maxmem", "maxrss", "peakrss"},
        {"memory", "mem", "ram", "rss", "memoryusage", "memoryused"}}},
      {resource::kGpuMemory, {{"gpumemory", "gpubytes", "gpumem", "vram"}}},
  };
  const auto found = kNames.find(role);
  return found != kNames.end() ? &found->second : nullptr;
}

const Strings& spread_words() {
  static const Strings kWords{"std",   "stddev", "stdev",    "sd",  "dev",   "deviation",
                              "sigma", "var",    "variance", "err", "error", "stderr",
                              "sem",   "ci",     "cv",       "iqr"};
  return kWords;
}

std::optional<double> unit_named(const std::string& role, std::string_view word) {
  if (is_bytes(role)) return bytes_in_unit(word);
  return is_timed(role) ? seconds_in_unit(word) : std::nullopt;
}

std::vector<std::string_view> bracketed(std::string_view title) {
  std::vector<std::string_view> texts;
  for (std::size_t at = 0; (at = title.find_first_of("([", at)) != title.npos;) {
    const std::size_t end = title.find_first_of(")]", ++at);
    texts.push_back(trim(title.substr(at, end - at)));
    at = end;
  }
  return texts;
}

// "ms", "mm:ss", or with a factor: "1000 s", "x1e-3 s", "10^-3 s".
std::optional<double> scaled_unit(const std::string& role, std::string_view written) {
  if (const auto field = clock_field(written); field && is_timed(role)) return field;
  const std::string text = replace_all(lower(written), "\u00D7", "x");
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view name = bare_unit(trim(std::string_view(text).substr(end)));
  const auto unit = unit_named(role, name);
  if (end == 0 || (!unit && (is_timed(role) || is_bytes(role) || !name.empty()))) return unit;
  const std::size_t start = text.find_first_not_of("x* ");
  const std::string factor = text.substr(start, end - start);
  const std::size_t caret = factor.find('^');
  const double base = to_number(factor.substr(0, caret)).value_or(0);
  const auto power = caret == factor.npos ? 1 : to_number(factor.substr(caret + 1));
  const double scale = power ? std::pow(base, *power) * unit.value_or(1) : 0;
  return std::isnormal(scale) && scale > 0 && !factor.ends_with(".000") ? std::optional(scale)
                                                                        : std::nullopt;
}

bool is_parameter(const Strings& words) {
  return words.size() > 1 && (words.front() == "parameter" || words.front() == "param");
}

// A single letter is a unit only in a usual name, or where it can hardly be anything else.
bool has_clear_unit(const std::string& role, std::string_view title) {
  const Strings words = words_of(title);
  return unit_in(role, title) &&
         (words.back().size() > 1 || words.back() == "s" || !unit_named(role, words.back()));
}

bool hints_at_time(std::string_view title) {
  if (has_clear_unit(resource::kTime, title)) return true;
  return !hides_scale(resource::kTime, title) && !ends_in_unclear_min(title) &&
         has_word(title, {"time", "times", "runtime", "walltime", "cputime", "wall", "elapsed",
                          "duration"});
}

}  // namespace

Strings words_of(std::string_view title) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  constexpr std::size_t kLongestTitle = 200;
  title = title.substr(0, kLongestTitle);
  std::string spaced;
  for (std::size_t i = 0; i < title.size(); ++i) {
    const bool goes_on = i + 1 < title.size() && is_small(title[i + 1]);
    const bool capital = title[i] >= 'A' && title[i] <= 'Z' && (title[i] != 'B' || goes_on);
    if (capital && i > 0 && is_small(title[i - 1])) spaced += ' ';
    spaced += title[i];
  }
  spaced = lower(spaced);
  Strings words;
  for (const std::string_view word : split(spaced, " \t\r\n_-./()[],#:*")) {
    // A tool that splits titles into words makes "Mi B" of MiB.
    if (word == "b" && !words.empty() && words.back().size() <= 2 &&
        bytes_in_unit(words.back() + "b")) {
      words.back() += word;
    } else {
      words.emplace_back(word);
    }
  }
  // The time of one operation is the time of one run.
  if (words.size() > 1 && matches_any({"op", "iter"}, words.back())) {
    words.pop_back();
    if (words.size() > 1 && words.back() == "per") words.pop_back();
  }
  return words;
}

std::string squeezed(std::string_view title) { return join(words_of(title), ""); }

bool has_word(std::string_view title, const Strings& words) {
  const Strings own = words_of(title);
  return std::find_first_of(own.begin(), own.end(), words.begin(), words.end()) != own.end();
}

bool is_timed(std::string_view role) { return seconds_per_unit(role).has_value(); }

std::optional<std::size_t> rank_as(const std::string& role, std::string_view title) {
  if (const auto texts = bracketed(title);
      texts.size() == 1 && !is_unit(texts[0]) && role != kSizeRole && scaled_unit(role, texts[0])) {
    title = title.substr(0, title.find_first_of("(["));
  }
  Strings words = words_of(title);
  if (words.empty()) return {};
  const bool parameter = is_parameter(words);
  if (parameter && role == kSizeRole) words.erase(words.begin());
  const std::string whole = join(words, "");
  if (unit_named(role, words.back()) && !ends_in_unclear_min(title)) {
    words.pop_back();
    if (!words.empty() && words.back() == "in") words.pop_back();
  } else if (role == kSizeRole && words.back() == "n") {
    words.pop_back();
  }
  const std::string name = join(words, "");
  const std::vector<Strings>* ranks = usual_names(role);
  if (ranks == nullptr) {
    return whole == squeezed(role) || name == squeezed(role) ? std::optional(0U) : std::nullopt;
  }
  for (std::size_t rank = 0; rank < ranks->size(); ++rank) {
    const Strings& names = (*ranks)[rank];
    if (std::ranges::any_of(
            names, [&](const std::string& usual) { return usual == whole || usual == name; })) {
      return rank;
    }
  }
  return parameter && role == kSizeRole ? std::optional(ranks->size()) : std::nullopt;
}

bool rules_out(const std::string& role, std::string_view title) {
  static const Strings kNeither{"per", "limit",   "timeout", "budget", "cap",   "ratio",
                                "pct", "percent", "speedup", "diff",   "delta", "unit"};
  static const Strings kNoTime{"start", "end",    "stamp", "timestamp", "date",  "cycles",
                               "ticks", "clocks", "user",  "sys",       "system"};
  static const Strings kNoMemory{"size",      "input", "output",    "file",
                                 "disk",      "read",  "written",   "free",
                                 "available", "alloc", "allocated", "allocations"};
  if (is_rate(title) || title.contains("%") || is_parameter(words_of(title)) ||
      has_word(title, kNeither) || has_word(title, spread_words())) {
    return true;
  }
  if (is_bytes(role)) {
    const bool resident = has_word(title, {"resident", "rss", "peak", "max"});
    return (has_word(title, kNoMemory) && !resident) ||
           has_word(title, {"gpu", "vram", "cuda"}) != (role == resource::kGpuMemory);
  }
  return has_word(title, kNoTime) ||
         has_word(title, {"cpu", "cputime"}) != (role == resource::kCpu);
}

bool hints_at(const std::string& role, std::string_view title) {
  if (role == kSizeRole) return has_word(title, {"size", "n", "len", "length"});
  if (usual_names(role) == nullptr || role == kOutcomeRole || rules_out(role, title)) return false;
  if (!is_bytes(role)) return hints_at_time(title);
  return has_word(title, {"mem", "memory", "rss", "ram", "vram", "resident"}) ||
         (has_word(title, {"peak"}) && has_clear_unit(role, title));
}

bool could_measure(std::string_view title) {
  return std::ranges::any_of(kResources, [&](const std::string& role) {
    return rank_as(role, title) || hints_at(role, title);
  });
}

std::optional<double> unit_in(const std::string& role, std::string_view title) {
  for (const std::string_view text : bracketed(title)) {
    if (const auto unit = scaled_unit(role, text)) return unit;
  }
  const Strings words = words_of(title);
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const bool last = word == words.rbegin();
    const bool unclear = *word == "min" ? !last || ends_in_unclear_min(title)
                                        : !last && (word->size() == 1 || *word == "second");
    if (const auto unit = unit_named(role, *word); unit && !unclear) return unit;
  }
  return {};
}

std::optional<double> clock_field(std::string_view title) {
  const std::string text = lower(title);
  if (text.contains("m:s") || text.contains("min:s")) return 1;
  return text.contains("h:m") ? std::optional(60.0) : std::nullopt;
}

bool hides_scale(const std::string& role, std::string_view title) {
  static const Strings kHarmless{"in",  "wall", "clock", "real",   "cpu", "gpu",     "peak",
                                 "rss", "max",  "mean",  "median", "avg", "average", "total"};
  const auto harmless = [&](const std::string& word) {
    return matches_any(kHarmless, word) ||
           (unit_named(role, word) && unit_named(role, word) == unit_in(role, title));
  };
  const auto unknown = [&](std::string_view text) {
    if (scaled_unit(role, text)) return false;
    return is_timed(role) || is_bytes(role) ? !std::ranges::all_of(words_of(text), harmless)
                                            : has_digit(text);
  };
  return std::ranges::any_of(bracketed(title), unknown) ||
         (matches_any({"*[ _]x10*", "*10^*"}, lower(title)) &&
          std::ranges::none_of(bracketed(title), has_digit));
}

bool is_rate(std::string_view title) {
  const Strings words = words_of(title);
  if (words.size() < 2 || !seconds_in_unit(words.back())) return false;
  const std::string& before = words[words.size() - 2];
  // Physicists write a time in seconds as t/s.
  return before == "per" ||
         (replace_all(lower(title), " ", "").contains("/" + words.back()) &&
          !rank_as(resource::kTime, title) && !has_word(before, {"time"})) ||
         (words.back() == "s" && (bytes_in_unit(before) || before == "ops") && before.size() > 1);
}

bool ends_in_unclear_min(std::string_view title) {
  const Strings words = words_of(title);
  return !words.empty() && words.back() == "min" && title.find_first_of("([") == title.npos &&
         !lower(title).contains(" in ");
}

std::string column_option(const std::string& role, std::string_view title) {
  const std::string name = role == resource::kGpuMemory ? "gpu-memory" : role;
  return "--column " + shell_quote(fmt::format("{}={}", name, title));
}

std::string option_with_unit(const std::string& role, const std::string& title) {
  const auto with = [&](const char* unit) { return column_option(role, title + unit); };
  if (hides_scale(role, title)) return with(" (UNIT)") + ", where UNIT may have a factor";
  if (unit_in(role, title) || (!is_timed(role) && !is_bytes(role))) return with("");
  if (is_bytes(role)) return with(" (MiB)");
  return ends_in_unclear_min(title) ? with(" (min)") + ", if min is not a minimum" : with(" (s)");
}

Purpose purpose_of(std::string_view title) {
  static const std::vector<std::pair<Purpose, Strings>> kWords{
      {Purpose::seed, {"seed"}},
      {Purpose::statistic, spread_words()},
      {Purpose::statistic, {"mean", "median", "avg", "speedup", "throughput", "gflops", "tflops"}},
      {Purpose::setting,
       {"threads", "nthreads", "processes", "procs", "cores", "workers", "ranks"}},
      {Purpose::counter,
       {"run", "rep", "repeat", "repetition", "replicate", "trial", "try", "attempt", "iter",
        "iteration", "round", "sample", "fork", "id", "index", "idx", "unnamed"}},
      {Purpose::remark,
       {"note", "notes", "comment", "comments", "remark", "remarks", "message", "reason", "date",
        "day", "timestamp", "section"}}};
  const Strings words = words_of(title);
  if (words.empty()) return Purpose::counter;
  if (is_parameter(words)) return Purpose::setting;
  if (matches_any({"tool", "solver", "model", "algorithm", "program"}, squeezed(title))) {
    return Purpose::program;
  }
  if (is_rate(title) || title.contains("%") || matches_any({"min", "max"}, squeezed(title))) {
    return Purpose::statistic;
  }
  for (const auto& [purpose, known] : kWords) {
    if (has_word(title, known)) return purpose;
  }
  return Purpose::unknown;
}

}  // namespace howbig
