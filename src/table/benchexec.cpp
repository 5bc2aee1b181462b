#include "table/cells.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

constexpr std::size_t kBenchexecHeaderRows = 3;

struct RunSet {
  std::string tool;
  std::string name;
  std::map<std::size_t, std::size_t> columns{};  // From the sheet's to the file's.
};

bool is_verdict(std::string_view cell) {
  return cell.starts_with("true") || cell.starts_with("false");
}

// "false" is an answer, about the task. "unknown" is the tool giving up.
std::string status_outcome(std::string_view status) {
  if (is_blank(status)) return "";
  if (status.starts_with("TIMEOUT")) return "timeout";
  if (status.starts_with("OUT OF") && status.contains("MEMORY")) return "memout";
  return is_verdict(lower(status)) || outcome_in(status) == Outcome::ok ? "ok" : "failed";
}

std::vector<RunSet> find_run_sets(const std::vector<Row>& rows, std::size_t first, Sheet& sheet) {
  std::vector<RunSet> sets;
  std::map<std::pair<std::string, std::string>, int> namesakes;
  for (std::size_t from = first; from < rows[2].cells.size(); ++from) {
    std::string title(rows[2].at(from));
    if (title == "memory" || title == "memUsage") title = "memory (B)";
    const auto known = sheet.find(title);
    const std::size_t to = known ? *known : sheet.add_column(title);
    const std::string tool(rows[0].at(from));
    const std::string name(rows[1].at(from));
    if (sets.empty() || tool != rows[0].at(from - 1) || name != rows[1].at(from - 1) ||
        sets.back().columns.contains(to)) {
      const int count = ++namesakes[{tool, name}];
      sets.push_back({tool, count > 1 ? name + " #" + std::to_string(count) : name});
    }
    sets.back().columns[to] = from;
  }
  return sets;
}

}  // namespace

bool is_benchexec(const std::vector<Row>& top) {
  return top.size() >= kBenchexecHeaderRows && top[0].at(0) == "tool" && top[1].at(0) == "run set";
}

Sheet benchexec_sheet(const std::vector<Row>& rows) {
  Sheet{.header = rows[2]}.check_limits();
  // Between the task and the first tool stand its property and the verdict that is expected.
  std::size_t first = 1;
  while (first < rows[0].cells.size() && rows[0].at(first).empty()) ++first;
  const Strings settings{"tool", "run set", "task", "property"};
  Sheet sheet{.header = {rows[2].line, settings},
              .delimiter = '\t',
              .names_title = "task",
              .setting_titles = settings};
  const std::vector<RunSet> sets = find_run_sets(rows, first, sheet);
  const auto status = sheet.find("status");
  const auto category = sheet.find("category");
  for (auto row = rows.begin() + kBenchexecHeaderRows; row != rows.end(); ++row) {
    Strings properties;
    for (std::size_t id = 1; id < first; ++id) {
      if (!is_blank(row->at(id)) && !is_verdict(row->at(id))) properties.emplace_back(row->at(id));
    }
    for (const RunSet& set : sets) {
      Row run{row->line, {set.tool, set.name, row->cells.front(), join(properties, " ")}};
      for (const auto& [to, from] : set.columns) run.set(to, std::string(row->at(from)));
      const bool wrong = category && run.at(*category) == "wrong";
      if (status) run.set(*status, wrong ? "failed" : status_outcome(run.at(*status)));
      sheet.rows.push_back(std::move(run));
      sheet.check_limits();
    }
  }
  return sheet;
}

}  // namespace howbig
