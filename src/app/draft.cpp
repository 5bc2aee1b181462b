#include "app/draft.hpp"

#include "app/outputs.hpp"
#include "app/study.hpp"
#include "study/dealing.hpp"
#include "study/study_file.hpp"

namespace howbig {

DraftReview review_draft(const std::string& text, const fs::path& file) {
  DraftReview review;
  std::optional<TomlEditor> toml;
  try {
    review.fields = fields_of(toml.emplace(text));
    review.board = board_of(text);
    StudyPlan plan = parse_study(text, file);
    report_settings(text, file);
    for (const Cell& cell : plan.cells) review.strays.merge(stray_placeholders(cell.request));
    plan.cells = deal_files(std::move(plan.cells), {});
    review.jobs = plan.cells.size();
    review.worst_seconds = worst_seconds_of(estimate_jobs(plan, {}, {}));
  } catch (const UserError& error) {
    const std::size_t line = error.place.line;
    review.mistake = {error.problem, line, toml ? field_on_line(*toml, line) : std::nullopt};
  }
  return review;
}

}  // namespace howbig
