#include "study/excerpts.hpp"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "base/folders.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostReadWhole = 100;  // Cells.
constexpr std::ptrdiff_t kNeighbours = 4;

using Kin = std::vector<const Cell*>;  // In the plan's order.

fs::path excerpt_path(const fs::path& study, const std::string& cell) {
  return study / "excerpts" / (cell + ".json");
}

// The journal only grows, so its length names the plan.
std::uintmax_t edition_of(const fs::path& study) {
  std::error_code absent;
  return fs::file_size(journal_path(study), absent);
}

// Those that are likeliest to have run before the cell: the first few, and those just before it.
void add_nearest(std::set<const Cell*>& cells, const Kin& kin, const Cell* cell) {
  const std::ptrdiff_t at = std::ranges::lower_bound(kin, cell) - kin.begin();
  cells.insert(kin.begin(), kin.begin() + std::min(kNeighbours, std::ssize(kin)));
  cells.insert(kin.begin() + std::max<std::ptrdiff_t>(at - kNeighbours, 0),
               kin.begin() + std::min(at + 2, std::ssize(kin)));
}

}  // namespace

void write_excerpts(const fs::path& study, const StudyPlan& plan, const std::vector<Job>& jobs) {
  // A stranger's might have other commands than the plan. A job that finds none reads that.
  remove_tree(study / "excerpts");
  if (fs::exists(fs::symlink_status(study / "excerpts"))) {
    refuse("cannot remove {}; do so, and try again", (study / "excerpts").string());
  }
  if (plan.cells.size() <= kMostReadWhole) return;
  make_folder(study / "excerpts");
  std::map<std::string, Kin> by_tool;
  std::map<std::string, Kin> by_model;
  for (const Cell& cell : plan.cells) {
    by_tool[cell.tool].push_back(&cell);
    by_model[cell.model].push_back(&cell);
  }
  const std::uintmax_t edition = edition_of(study);
  for (const Job& job : jobs) {
    std::set<const Cell*> cells;
    for (const Cell* cell : job.cells) {
      add_nearest(cells, by_tool[cell->tool], cell);
      add_nearest(cells, by_model[cell->model], cell);
    }
    StudyPlan excerpt;
    for (const Cell* cell : cells) excerpt.cells.push_back(*cell);
    Json json = encode(excerpt);
    json["edition"] = edition;
    const fs::path path = excerpt_path(study, job.cells.front()->name);
    write_all(open_file(path, O_WRONLY | O_CREAT | O_EXCL).get(), dump(json));
  }
}

std::optional<StudyPlan> read_study_for(const fs::path& study, const Strings& names) {
  const auto text = read_all(open_regular(excerpt_path(study, names.front()), O_RDONLY).get());
  const Json json = Json::parse(text.value_or(""), nullptr, false);
  if (!json.is_object() || json.value("edition", Json()) != edition_of(study) ||
      is_link(study / "jobs")) {
    return read_study(study);
  }
  StudyPlan excerpt = decode_study(json);
  const auto is_there = [&](const std::string& name) {
    return std::ranges::contains(excerpt.cells, name, &Cell::name);
  };
  const auto is_linked = [&](const Cell& cell) { return is_link(cell_folder(study, cell)); };
  const bool serves =
      std::ranges::all_of(names, is_there) && std::ranges::none_of(excerpt.cells, is_linked);
  return serves ? excerpt : read_study(study);
}

}  // namespace howbig
