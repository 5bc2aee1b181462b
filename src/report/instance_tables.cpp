#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "report/entries.hpp"
#include "report/tables.hpp"

namespace howbig {
namespace {

// So that overruns sort after every time, and failures after those.
constexpr double kRankOfNoMedian = 1e298;
constexpr double kRankOfOverrun = 1e299;
constexpr double kRankOfFailure = 1e300;

Entry status_entry(const Instance& instance) {
  const auto words = [](const char* text, const char* brief, double rank) {
    return Entry{.text = text, .rank = rank, .brief = brief};
  };
  if (instance.is(Outcome::ok)) return words("fits", "", kRankOfNoMedian);
  if (instance.is(Outcome::timeout) || instance.is(Outcome::cpuout)) {
    return words("timeout", "TO", kRankOfOverrun);
  }
  if (instance.is(Outcome::memout)) return words("out of memory", "MO", kRankOfOverrun);
  if (instance.is(Outcome::over)) return words("over budget", "OB", kRankOfOverrun);
  if (instance.is(Gap::not_run)) return {.text = "not run", .brief = "–"};
  return {.text = instance.status_name(),
          .rank = instance.runs > 0 ? std::optional(kRankOfFailure) : std::nullopt};
}

// One size or file of one model.
struct Line {
  const Rivals* rivals;
  Subject subject;
  std::vector<const Instance*> instances;  // By tool, or null.
};

std::vector<Line> lines_of(const std::vector<Rivals>& models, bool of_files) {
  std::vector<Line> lines;
  for (const Rivals& rivals : models) {
    std::map<Subject, std::vector<const Instance*>> by_subject;
    for (std::size_t tool = 0; tool < rivals.size(); ++tool) {
      const auto add = [&](Subject subject, const Instance& instance) {
        by_subject.try_emplace(std::move(subject), rivals.size()).first->second[tool] = &instance;
      };
      if (rivals[tool] == nullptr) continue;
      if (of_files) {
        for (const auto& [file, instance] : rivals[tool]->files) add({.file = file}, instance);
      } else {
        for (const auto& [n, instance] : rivals[tool]->instances) add({n}, instance);
      }
    }
    for (auto& [subject, instances] : by_subject) {
      lines.push_back({&rivals, subject, std::move(instances)});
    }
  }
  return lines;
}

std::set<Scalar> values_of(const Line& line, const std::string& metric) {
  std::set<Scalar> values;
  for (const Instance* instance : line.instances) {
    if (instance == nullptr) continue;
    if (auto value = instance->metric(metric)) values.insert(std::move(*value));
  }
  return values;
}

// Whether the range of `other` reaches that of `best`, with the noise that a range does not show.
bool is_within_noise(const Instance& other, const Instance& best, const std::string& name) {
  constexpr double kOfOneTime = 0.05;
  constexpr double kOfMemory = 0.1;
  constexpr double kSomePages = 256 * 1024;
  const double most = best.reading(name)->most;
  double noise = 0;
  if (name == resource::kMemory) noise = std::min(kOfMemory * most, kSomePages);
  if (is_duration(name) && std::min(other.passes, best.passes) == 1) noise = kOfOneTime * most;
  return !other.is_random && other.reading(name)->least <= most + noise;
}

// The cheapest, and whichever reads the same or overlaps it. Of random instances, only among those
// that solved most.
void mark_cheapest(GridRow& row, const Line& line, std::size_t column, const std::string& name) {
  std::vector<std::size_t> tools;
  int most_solved = 0;
  for (std::size_t tool = 0; tool < line.instances.size(); ++tool) {
    const Instance* instance = line.instances[tool];
    if (instance == nullptr || !instance->median_of(name) || row.groups[tool].size() <= column) {
      continue;
    }
    tools.push_back(tool);
    if (instance->is_random) most_solved = std::max(most_solved, instance->passes);
  }
  std::erase_if(tools,
                [&](std::size_t tool) { return line.instances[tool]->passes < most_solved; });
  const auto has_run = [](const Instance* instance) {
    return instance != nullptr && instance->runs > 0;
  };
  if (tools.empty() || std::ranges::count_if(line.instances, has_run) < 2) return;
  const std::size_t best = std::ranges::min(
      tools, {}, [&](std::size_t tool) { return line.instances[tool]->median_of(name); });
  for (const std::size_t tool : tools) {
    Entry& entry = row.groups[tool][column];
    entry.is_best = is_within_noise(*line.instances[tool], *line.instances[best], name) ||
                    entry.text == row.groups[best][column].text;
  }
}

// None where the tools compute other values, as a row has room for just one of each.
Formulas common_formulas(const Rivals& rivals) {
  const Series& first = first_of(rivals);
  if (!first.files.empty()) return {};
  const Size n = first.instances.rbegin()->first;
  const bool are_alike = std::ranges::all_of(rivals, [&](const Series* series) {
    return series == nullptr || computed_at(series->formulas, n) == computed_at(first.formulas, n);
  });
  return are_alike ? first.formulas : Formulas();
}

class InstanceTable {
 public:
  InstanceTable(const Figures& figures, const ColumnChoice& columns, bool of_files)
      : figures_(figures),
        models_(of_files
                    ? rivals_of(figures, [](const Series& series) { return !series.files.empty(); })
                    : rivals_of(figures,
                                [](const Series& series) { return !series.instances.empty(); })),
        lines_(lines_of(models_, of_files)),
        grid_(grid_of_tools(figures, of_files ? "Each file" : "Instances")) {
    for (const Line& line : lines_) {
      std::ranges::copy_if(line.instances, std::back_inserter(instances_),
                           [](const Instance* one) { return one != nullptr; });
    }
    choose_columns(columns);
    grid_.label_titles.emplace_back(of_files ? "file" : "n");
    for (const Strings& names : {computed_, shared_}) {
      grid_.label_titles.append_range(names);
    }
    for (const Quantity& quantity : quantities_) grid_.measures.push_back(quantity.heading());
  }

  Grid make() && {
    for (const Line& line : lines_) add_row(line);
    explain();
    finish(grid_);
    return std::move(grid_);
  }

 private:
  bool is_measured(const std::string& name) const {
    return std::ranges::any_of(instances_, [&](const Instance* instance) {
      return instance->median_of(name) || (is_metric(name) && instance->metric(name));
    });
  }

  // Tools were compared on it, and never differ.
  bool is_shared(const std::string& metric) const {
    const auto reports_it = [&](const Instance* one) {
      return one != nullptr && one->metric(metric);
    };
    const auto is_compared = [&](const Line& line) {
      return std::ranges::count_if(line.instances, reports_it) > 1;
    };
    const auto differs = [&](const Line& line) { return values_of(line, metric).size() > 1; };
    return is_metric(metric) && std::ranges::any_of(lines_, is_compared) &&
           std::ranges::none_of(lines_, differs);
  }

  Strings usual_columns(const ColumnChoice& columns) const {
    constexpr std::size_t kMostColumns = 5;
    constexpr std::size_t kFewTools = 3;
    Strings names{resource::kTime, resource::kMemory};
    for (const Series& series : figures_.series) {
      for (const auto& [name, limit] : series.budget) add_once(names, name);
    }
    for (const std::string& metric : columns.metrics()) {
      const bool has_room =
          names.size() < kMostColumns && (figures_.tools.size() <= kFewTools || is_shared(metric));
      if (has_room && !metric.starts_with("checksum")) add_once(names, metric);
    }
    return names;
  }

  void choose_columns(const ColumnChoice& columns) {
    for (const std::string& name :
         columns.are_chosen() ? columns.measured() : usual_columns(columns)) {
      if (!is_measured(name)) continue;
      if (is_shared(name)) {
        shared_.push_back(name);
      } else {
        quantities_.push_back(quantity_for(name, instances_));
      }
    }
    // The outcomes need a column.
    if (quantities_.empty()) {
      quantities_.push_back(
          quantity_for(shared_.empty() ? resource::kTime : shared_.back(), instances_));
      if (!shared_.empty()) shared_.pop_back();
    }
    for (const Rivals& rivals : models_) {
      for (const Formula& formula : common_formulas(rivals)) {
        if (!columns.are_chosen() || std::ranges::contains(columns.names(), formula.name)) {
          add_once(computed_, formula.name);
        }
      }
    }
  }

  Entries labels_of(const Line& line) const {
    const auto& [n, seed, file] = line.subject;
    const std::string& model = first_of(*line.rivals).model;
    Entries labels{{model}, file.empty() ? scalar_entry(n) : Entry{file}};
    if (const auto& disputed = figures_.agreement.disputed;
        disputed.contains(model) && disputed.at(model).contains(line.subject)) {
      labels.back().notes = {kDisagreement};
    }
    std::set<StringMap> computed;
    for (const Series* series : *line.rivals) {
      if (series != nullptr && !computed_.empty()) {
        computed.insert(computed_at(series->formulas, n));
      }
    }
    for (const std::string& name : computed_) {
      labels.push_back(computed.size() == 1 ? computed_entry(*computed.begin(), name) : Entry());
    }
    for (const std::string& metric : shared_) {
      const std::set<Scalar> values = values_of(line, metric);
      labels.push_back(values.empty() ? Entry() : scalar_entry(*values.begin()));
    }
    return labels;
  }

  Entries entries_of(const Series& series, const Instance& instance, const Subject& subject) const {
    Entries entries;
    for (const Quantity& quantity : quantities_) {
      entries.push_back(reading_entry(instance, quantity));
    }
    if (std::ranges::all_of(entries, [](const Entry& entry) { return entry.text.empty(); })) {
      entries = {status_entry(instance)};
    }
    Entry& first = entries.front();
    if (instance.is_random || (instance.passes > 0 && instance.passes < instance.runs)) {
      first.aside = fmt::format("[{}/{}]", instance.passes, instance.runs);
    }
    first.notes = series.footnotes;
    if (instance.runs_to_come > 0) {
      first.notes.push_back(fmt::format("Only {} of {} repeats so far.", instance.runs,
                                        instance.runs + instance.runs_to_come));
    }
    link_to(first, series, subject.text(""));
    return entries;
  }

  void add_row(const Line& line) {
    GridRow& row = grid_.rows.emplace_back(GridRow{labels_of(line)});
    for (std::size_t tool = 0; tool < line.instances.size(); ++tool) {
      const Instance* instance = line.instances[tool];
      row.groups.push_back(instance != nullptr
                               ? entries_of(*(*line.rivals)[tool], *instance, line.subject)
                               : absent());
    }
    if (!can_be_ranked(figures_, *line.rivals)) return;
    for (std::size_t column = 0; column < quantities_.size(); ++column) {
      // More of another metric may be better.
      const std::string& name = quantities_[column].name;
      if (!is_metric(name) || is_duration(name) || first_of(*line.rivals).budget.contains(name)) {
        mark_cheapest(row, line, column, name);
        is_ranked_ = true;
      }
    }
  }

  void explain() {
    Strings& legend = grid_.legend;
    if (quantities_.size() == 1 && figures_.tools.size() > 1) {
      legend.push_back("Each tool's " + quantities_.front().title() + ".");
    }
    if (std::ranges::any_of(instances_, &Instance::is_random)) {
      legend.emplace_back("Of random instances, the median and [solved/run].");
    }
    if (std::ranges::any_of(instances_, [](const Instance* one) {
          return !one->is_random && one->passes > 0 && one->passes < one->runs;
        })) {
      legend.emplace_back("[passes/runs] where some did not pass, and no median unless most did.");
    }
    if (is_ranked_) {
      legend.emplace_back("Bold: the best on its instance, and any that cannot be told from it.");
    }
    explain_spreads(grid_, instances_, quantities_);
  }

  const Figures& figures_;
  std::vector<Rivals> models_;
  std::vector<Line> lines_;
  Grid grid_;
  std::vector<const Instance*> instances_;
  std::vector<Quantity> quantities_;
  Strings computed_;  // By --let.
  Strings shared_;    // The metrics on which all the tools agree, and which are said once.
  bool is_ranked_ = false;
};

}  // namespace

Grid instances_table(const Figures& figures, const ColumnChoice& columns) {
  return InstanceTable(figures, columns, false).make();
}

Grid each_file_table(const Figures& figures, const ColumnChoice& columns) {
  return InstanceTable(figures, columns, true).make();
}

}  // namespace howbig
