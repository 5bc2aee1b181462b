#include "report/page.hpp"

#include <algorithm>
#include <set>

#include "order/units.hpp"
#include "record/codec.hpp"
#include "report/charts.hpp"
#include "report/job_words.hpp"
#include "report/overview.hpp"
#include "report/page_assets.hpp"
#include "report/page_data.hpp"
#include "report/series.hpp"
#include "report/tables.hpp"
#include "typeset/latex.hpp"
#include "typeset/markdown.hpp"

namespace howbig {
namespace {

class PageOverview {
 public:
  PageOverview(const Figures& figures, const ColumnChoice& columns, bool with_output)
      : figures_(figures) {
    index_ = {
        {"conditions", figures.conditions}, {"caveats", figures.caveats}, {"ties", figures.ties}};
    for (const char* list : {"tables", "charts", "warnings"}) index_[list] = Json::array();
    add_tables(columns);
    add_charts(columns);
    for (const Series& series : figures.series) add_series(series, with_output);
    for (const auto& [text, concerned] : figures.warnings) {
      index_["warnings"].push_back({{"text", text}, {"series", concerned}});
    }
    add_totals();
  }

  Pairs documents(const std::string& name) && {
    index_["name"] = name;
    documents_.emplace_back("index", dump(index_));
    return std::move(documents_);
  }

 private:
  void add_table(const std::string& id, const Grid& grid) {
    constexpr std::size_t kMostForAPaper = 200;
    if (grid.rows.empty()) return;
    Json& entry = index_["tables"].emplace_back(Json{{"id", id}});
    if (grid.rows.size() <= kMostForAPaper) {
      entry["latex"] = to_latex({grid}, figures_.general_notes(), Width::page);
    }
    documents_.emplace_back(id, table_data(grid));
  }

  void add_tables(const ColumnChoice& columns) {
    const Grid limits = limits_table(figures_, columns);
    const Grid files = files_table(figures_);
    const Grid instances = instances_table(figures_, columns);
    index_["findings"] = findings(figures_, limits, files, instances);
    add_table("limits", limits);
    add_table("files", files);
    add_table("instances", instances);
    add_table("each-file", each_file_table(figures_, columns));
  }

  void add_charts(const char* kind, const std::vector<Chart>& charts) {
    for (const Chart& chart : charts) {
      documents_.emplace_back(fmt::format("chart-{}", index_["charts"].size()),
                              dump(chart_data(chart)));
      const std::string axes = fmt::format("{} against {}", chart.y.label, chart.x.label);
      index_["charts"].push_back(
          {{"kind", kind}, {"name", chart.title.empty() ? axes : chart.title + ": " + axes}});
    }
  }

  void add_charts(const ColumnChoice& columns) {
    add_charts("Frontiers", frontier_charts(figures_));
    for (const auto& model : figures_.by_model()) {
      add_charts("Growth", growth_charts(figures_, model, columns));
    }
    const auto has_instances = [](const Series& series) {
      return !series.model.empty() && series.instances.size() + series.files.size() > 0;
    };
    if (std::ranges::any_of(figures_.series, has_instances)) {
      add_charts("Tool against tool", cactus_charts(figures_));
    }
    add_charts("Tool against tool", scatter_charts(figures_));
  }

  void add_series(const Series& series, bool with_output) {
    index_["series"].push_back({{"model", series.model}, {"tool", series.tool}});
    for (const Part* part : series.parts) {
      index_["jobs"].push_back({{"series", series.place},
                                {"name", part->cell.name},
                                {"state", state_in_words(*part)},
                                {"reason", reason_in_words(*part, with_output)},
                                {"probes", part->record ? part->record->probes.size() : 0},
                                {"spent", part->record ? part->record->spent() : 0}});
    }
  }

  void add_totals() {
    std::set<std::string> times;
    double seconds = 0;
    for (const Series& series : figures_.series) {
      for (const Record* record : records_of(series.parts)) {
        seconds += record->spent();
        times.insert(record->header.created_at);
        if (!record->probes.empty()) times.insert(record->probes.back().started_at);
      }
    }
    times.erase("");
    if (!times.empty()) index_["made"] = Json::array({*times.begin(), *times.rbegin()});
    index_["spent"] = format_duration(seconds);
  }

  const Figures& figures_;
  Json index_;
  Pairs documents_;
};

// Data sits in the page unparsed until it is looked at. Without a "<" it cannot end its element.
std::string embedded(const std::string& id, std::string json) {
  return fmt::format("<script type=application/json id=data-{}>{}</script>\n", id,
                     replace_all(std::move(json), "<", "\\u003c"));
}

}  // namespace

Pairs overview_documents(const std::string& name, const Figures& figures,
                         const ColumnChoice& columns, bool with_output) {
  return PageOverview(figures, columns, with_output).documents(name);
}

Json environments_data(const Figures& figures) {
  Json environments = Json::object();
  for (const Series& series : figures.series) {
    for (const Record* record : records_of(series.parts)) {
      for (const Snapshot& snapshot : record->environments) {
        if (!environments.contains(snapshot.id)) environments[snapshot.id] = encode(snapshot);
      }
    }
  }
  return environments;
}

std::string to_page(const std::string& name, const Figures& figures, const ColumnChoice& columns,
                    bool with_output) {
  std::string data = embedded("environments", dump(environments_data(figures)));
  for (auto& [id, json] : overview_documents(name, figures, columns, with_output)) {
    data += embedded(id, std::move(json));
  }
  for (const Series& series : figures.series) {
    data += embedded(fmt::format("runs-{}", series.place), dump(runs_data(series, with_output)));
  }
  using fmt::arg;
  return fmt::format(fmt::runtime(kPage), arg("title", escape_html(name)), arg("style", kPageStyle),
                     arg("data", data), arg("library", kChartLibrary),
                     arg("script", std::string(kComponentsScript) + kPageScript));
}

}  // namespace howbig
