#include "table/titles.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "order/units.hpp"

namespace howbig {
namespace {

// Squeezed, in ranks.
const std::vector<Strings>* usual_names(const std::string& role) {
  static const std::map<std::string, std::vector<Strings>> kNames{
      {kSizeRole,
       {{"n"}, {"size", "problemsize", "inputsize", "instancesize"}, {"batchsize", "batch"}}},
      {kOutcomeRole, {{"outcome"}, {"status"}, {"result"}}},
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
  const auto found = kNames.find(role);
  return found != kNames.end() ? &found->second : nullptr;
}

const Strings& spread_words() {
  static const Strings kWords{"std",   "stddev", "stdev",    "sd",  "dev",   "deviation",
                              "sigma", "var",    "variance", "err", "error", "stderr",
                              "sem",   "ci",     "cv",       "iqr"};
  return kWords;
}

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

std::optional<double> unit_named(const std::string& role, std::string_view word) {
  if (is_bytes(role)) return bytes_in_unit(word);
  return is_timed(role) ? seconds_in_unit(word) : std::nullopt;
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
  if (has_clear_unit("time", title)) return true;
  // Brackets without a unit of time hold some other unit.
  const bool foreign = title.find_first_of("([") != title.npos && !unit_in("time", title);
  return !foreign && !ends_in_unclear_min(title) &&
         has_word(title, {"time", "times", "runtime", "walltime", "cputime", "wall", "elapsed",
                          "duration"});
}

}  // namespace

std::string squeezed(std::string_view title) { return join(words_of(title), ""); }

bool has_word(std::string_view title, const Strings& words) {
  const Strings own = words_of(title);
  return std::find_first_of(own.begin(), own.end(), words.begin(), words.end()) != own.end();
}

bool is_timed(std::string_view role) {
  return role == "time" || role == "cpu" || role.ends_with("seconds");
}

std::optional<std::size_t> rank_as(const std::string& role, std::string_view title) {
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
    if (std::any_of(names.begin(), names.end(),
                    [&](const std::string& usual) { return usual == whole || usual == name; })) {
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
  if (is_rate(title) || contains(title, "%") || is_parameter(words_of(title)) ||
      has_word(title, kNeither) || has_word(title, spread_words())) {
    return true;
  }
  if (is_bytes(role)) {
    const bool resident = has_word(title, {"resident", "rss", "peak", "max"});
    return (has_word(title, kNoMemory) && !resident) ||
           has_word(title, {"gpu", "vram", "cuda"}) != (role == "gpu_memory");
  }
  return has_word(title, kNoTime) || has_word(title, {"cpu", "cputime"}) != (role == "cpu");
}

bool hints_at(const std::string& role, std::string_view title) {
  if (role == kSizeRole) return has_word(title, {"size", "n", "len", "length"});
  if (usual_names(role) == nullptr || role == kOutcomeRole || rules_out(role, title)) return false;
  if (!is_bytes(role)) return hints_at_time(title);
  return has_word(title, {"mem", "memory", "rss", "ram", "vram", "resident"}) ||
         (has_word(title, {"peak"}) && has_clear_unit(role, title));
}

std::optional<double> unit_in(const std::string& role, std::string_view title) {
  const Strings words = words_of(title);
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const bool last = word == words.rbegin();
    const bool bracketed =
        contains(lower(title), "(" + *word + ")") || contains(lower(title), "[" + *word + "]");
    const bool unclear = *word == "min" ? !last || ends_in_unclear_min(title)
                                        : !last && (word->size() == 1 || *word == "second");
    if (const auto unit = unit_named(role, *word); unit && (bracketed || !unclear)) return unit;
  }
  return {};
}

bool is_rate(std::string_view title) {
  const Strings words = words_of(title);
  if (words.size() < 2 || !seconds_in_unit(words.back())) return false;
  const std::string& before = words[words.size() - 2];
  // Physicists write a time in seconds as t/s.
  return before == "per" ||
         (contains(replace_all(lower(title), " ", ""), "/" + words.back()) &&
          !rank_as("time", title) && !has_word(before, {"time"})) ||
         (words.back() == "s" && (bytes_in_unit(before) || before == "ops") && before.size() > 1);
}

bool ends_in_unclear_min(std::string_view title) {
  const Strings words = words_of(title);
  return !words.empty() && words.back() == "min" && title.find_first_of("([") == title.npos &&
         !contains(lower(title), " in ");
}

bool is_exit_status(std::string_view title) {
  return matches_any({"exit", "exitcode", "exitcodes", "exitstatus", "returncode", "retcode", "rc"},
                     squeezed(title));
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
  if (is_rate(title) || contains(title, "%") || matches_any({"min", "max"}, squeezed(title))) {
    return Purpose::statistic;
  }
  for (const auto& [purpose, known] : kWords) {
    if (has_word(title, known)) return purpose;
  }
  return Purpose::unknown;
}

}  // namespace howbig
