#include "app/tryout.hpp"

#include <algorithm>

namespace howbig {

Cell single_run(const StudyPlan& plan, const std::string& tool, const std::string& model, Size n) {
  const auto found = std::ranges::find_if(plan.cells, [&](const Cell& cell) {
    return cell.plain_tool() == tool && (model.empty() || cell.plain_model() == model);
  });
  if (found == plan.cells.end()) refuse("this cell runs nothing; choose a search or instances");
  Cell cell{"tryout", "tryout", Kind::instances, found->tool, found->model, found->request};
  cell.request.settings.erase("jobs");
  if (found->files.empty()) {
    cell.instances = {n};
  } else {
    cell.files = {found->files.front()};
  }
  return cell;
}

Tryout::Tryout(const StudyPlan& plan, Cell run, Background& background)
    : cell_(std::move(run)), folder_(make_temporary_folder()), background_(background) {
  Journal(folder_.path()).append(StudyPlan{.root = plan.root, .cells = {cell_}});
  background.start(folder_.path(), {"job", folder_.path(), cell_.name}, false);
}

std::optional<ProbeInFull> Tryout::outcome() const {
  const Background::News news = background_.news_of(folder_.path());
  if (news.is_running) return {};
  const Part part = read_part(folder_.path(), cell_);
  if (!part.record || part.record->probes.empty()) {
    refuse("{}", part.error.empty() ? news.messages : part.error);
  }
  return probe_of(*part.record, part.record->probes.back().index);
}

}  // namespace howbig
