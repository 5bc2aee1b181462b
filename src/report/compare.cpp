#include "report/compare.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "order/problem.hpp"
#include "order/spelling.hpp"
#include "record/checksums.hpp"
#include "report/figures.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

// The program is left out: that it differs is usually the point of comparing.
bool counts(const FactChange& change, const CompareOptions& options) {
  if (matches_any(options.ignored, change.name)) return false;
  return options.facts.empty() ? is_hardware(change.name) || changes_cost(change)
                               : matches_any(options.facts, change.name);
}

using Passes = std::map<Subject, std::vector<const Probe*>>;

Passes passes_of(const Record& record) {
  Passes passes;
  for (const auto& [n, runs] : record.by_size()) {
    for (const Probe* probe : runs) {
      if ((probe->outcome == Outcome::ok || probe->completed) && !probe->is_crowded()) {
        passes[probe->subject()].push_back(probe);
      }
    }
  }
  return passes;
}

Amounts median_durations(const std::vector<const Probe*>& probes) {
  std::map<std::string, std::vector<double>> samples;
  for (const Probe* probe : probes) {
    for (const auto& [name, value] : probe->used()) {
      if (is_duration(name) && name != resource::kCpu && value > 0) samples[name].push_back(value);
    }
  }
  Amounts medians;
  for (auto& [name, values] : samples) medians[name] = *median(values);
  return medians;
}

class PairComparer {
 public:
  PairComparer(PairComparison& result, const CompareOptions& options, Strings agree)
      : result_(result), options_(options), agree_(std::move(agree)) {
    agree_.append_range(options.agree);
  }

  void run(const Part& first, const Part& second) {
    const Record& a = *first.record;
    const Record& b = *second.record;
    compare_orders(a.header, b.header);
    compare_environments(a, b);
    if (a.header.request.settings.contains("files")) compare_files(first, second);
    const Passes later = passes_of(b);
    for (const auto& [subject, before] : passes_of(a)) {
      const auto after = later.find(subject);
      if (after == later.end()) continue;
      ++result_.common_sizes;
      // Every run of either side is looked at, each against the other side's first.
      for (const Probe* probe : after->second) compare_results(*before.front(), *probe);
      for (const Probe* probe : before) compare_results(*probe, *after->second.front());
      const Amounts now = median_durations(after->second);
      for (const auto& [name, was] : median_durations(before)) {
        if (now.contains(name)) result_.timings.push_back({subject, name, was, now.at(name)});
      }
    }
    std::ranges::set_difference(equal_, unequal_, std::back_inserter(result_.equal));
    for (const std::string& name : std::set(agree_.begin(), agree_.end())) {
      if (!equal_.contains(name) && !unequal_.contains(name)) result_.unchecked.push_back(name);
    }
  }

 private:
  void compare_orders(const Header& a, const Header& b) {
    const auto is_shown_apart = [](const Option& option) {
      return option.group == Group::budget || option.has(Option::kGuide) ||
             option.has(Option::kDeclares);
    };
    const Request before =
        relocated(relocated(a.request, a.root, b.root), a.request.directory, b.request.directory);
    result_.order_changes =
        order_differences(without(before, is_shown_apart), without(b.request, is_shown_apart));
    if (parse<Course>(a.request.settings).chance != parse<Course>(b.request.settings).chance) {
      result_.incomparable.emplace_back("the chance");
    }
    if (a.budget == b.budget) return;
    result_.order_changes.push_back(
        fmt::format("budget: {} -> {}", format_budget(a.budget), format_budget(b.budget)));
    result_.incomparable.emplace_back("the budget");
  }

  void compare_environments(const Record& a, const Record& b) {
    if (a.baseline() == nullptr || b.baseline() == nullptr) return;
    const auto share = [](const Record& side) {
      const std::string part = share_of_machine(side);
      return part.empty() ? "the whole machine" : part;
    };
    if (share(a) != share(b)) {
      result_.order_changes.push_back(fmt::format("each probe had: {} -> {}", share(a), share(b)));
      result_.incomparable.emplace_back("a probe's share of the machine");
    }
    for (FactChange& change : fact_changes(*a.baseline(), *b.baseline())) {
      if (a.wrote_to(change.name) || b.wrote_to(change.name)) continue;
      if (counts(change, options_)) result_.incomparable.push_back(change.name);
      result_.fact_changes.push_back(std::move(change));
    }
  }

  // An overrun may be chance, and is left to the count of those solved.
  void compare_files(const Part& a, const Part& b) {
    const auto that_ran = [](const Part& part) {
      FileRuns files = judge_files({&part});
      std::erase_if(files, [](const auto& file) { return !file.second.fit; });
      return files;
    };
    FileRuns before = that_ran(a);
    FileRuns after = that_ran(b);
    std::erase_if(before, [&](const auto& file) { return !after.contains(file.first); });
    std::erase_if(after, [&](const auto& file) { return !before.contains(file.first); });
    result_.scores = {score_of(before, a.record->header.budget),
                      score_of(after, b.record->header.budget)};
    for (const auto& [file, was] : before) {
      const Instance& is = after.at(file);
      if (was.fit != Fit::fits || is.fit == Fit::fits) continue;
      differ({.file = file}, "it was solved, and is now " + is.status_name(),
             is.fit == Fit::failed);
    }
  }

  void differ(const Subject& subject, std::string text, bool against) {
    if (reported_.emplace(subject, text).second) {
      result_.differences.push_back({subject, std::move(text), against});
    }
  }

  void compare_results(const Probe& a, const Probe& b) {
    const ChecksumComparison sums = compare_checksums(a, b);
    equal_.insert_range(sums.equal);
    unequal_.insert_range(sums.different);
    if (!sums.different.empty()) differ(a.subject(), sums.complaint(), true);
    for (const auto& [key, hash] : a.files) {
      if (b.files.contains(key) && b.files.at(key) != hash) {
        differ(a.subject(), key + " is another file", false);
      }
    }
    Scalars names = a.metrics;
    names.insert_range(b.metrics);
    for (const auto& [name, any] : names) {
      const bool agreed = std::ranges::contains(agree_, name);
      if (name.starts_with("checksum") || (is_duration(name) && !agreed)) continue;
      const auto text = [&](const Probe& p) {
        return p.metrics.contains(name) ? to_text(p.metrics.at(name)) : "(absent)";
      };
      (text(a) == text(b) ? equal_ : unequal_).insert(name);
      if (text(a) != text(b)) {
        differ(a.subject(), fmt::format("{} differs: {} -> {}", name, text(a), text(b)), agreed);
      }
    }
  }

  PairComparison& result_;
  const CompareOptions& options_;
  Strings agree_;
  std::set<std::string> equal_;
  std::set<std::string> unequal_;
  std::set<std::pair<Subject, std::string>> reported_;
};

// A bound that is no longer there has shrunk as far as it can.
bool shrank(const PairComparison& pair, double allow) {
  const auto bound = [](const std::optional<Result>& result) {
    return result ? result->bound() : std::nullopt;
  };
  if (pair.scores) {
    return pair.scores->back().solved < (1 - allow) * pair.scores->front().solved - 1e-9;
  }
  if (!bound(pair.before)) return false;
  if (pair.before->chance && pair.before->interval() && pair.after && pair.after->interval() &&
      pair.before->interval()->overlaps(*pair.after->interval())) {
    return false;
  }
  return !bound(pair.after) ||
         static_cast<long double>(*bound(pair.before) - *bound(pair.after)) >
             static_cast<long double>(*bound(pair.before)) * allow * (1 + 1e-12);
}

}  // namespace

bool PairComparison::holds() const {
  return !shrank && std::ranges::none_of(differences, &Difference::counts);
}

std::vector<PairComparison> compare(Collection before, Collection after,
                                    const CompareOptions& options) {
  if (before.front().cell.name.empty() != after.front().cell.name.empty()) {
    refuse(
        "one is a study and the other a single search; name one of the study's searches, under "
        "jobs/");
  }
  before = with_files_gathered(std::move(before));
  after = with_files_gathered(std::move(after));
  std::map<std::string, std::pair<const Part*, const Part*>> pairs;
  for (const Part& part : before) pairs[part.cell.name].first = part.record ? &part : nullptr;
  for (const Part& part : after) pairs[part.cell.name].second = part.record ? &part : nullptr;

  std::vector<PairComparison> results;
  for (const auto& [name, sides] : pairs) {
    const auto [a, b] = sides;
    if (a == nullptr && b == nullptr) continue;
    PairComparison& result = results.emplace_back(PairComparison{name});
    if (a != nullptr) result.before = standing(*a->record);
    if (b != nullptr) result.after = standing(*b->record);
    if (a != nullptr && b != nullptr) {
      PairComparer(result, options, a->cell.agree).run(*a, *b);
    }
    const auto is_settled = [](const std::optional<Result>& side) {
      return side && side->is_final() && (side->chance || !side->is<verdict::Estimated>());
    };
    result.allowed = options.allow;
    if (!options.allow && result.incomparable.empty() && is_settled(result.before) &&
        is_settled(result.after)) {
      result.allowed = options.allow_if_comparable;
    }
    result.shrank = result.allowed && shrank(result, *result.allowed);
  }
  return results;
}

}  // namespace howbig
