// A study file that is being written: what it says so far, what is wrong, and what it would cost.
#pragma once

#include "record/study_plan.hpp"
#include "study/board.hpp"
#include "study/form.hpp"

namespace howbig {

struct Mistake {
  std::string problem;
  std::size_t line = 0;
  std::optional<FieldName> field{};
};

/// It has as much as could be read before the mistake.
struct DraftReview {
  std::optional<std::map<Strings, StringMap>> fields{};
  std::optional<Board> board{};
  std::size_t jobs = 0;
  std::optional<double> worst_seconds{};  ///< Unknown if a job has no limit on time.
  std::set<std::string> strays{};         ///< As stray_placeholders() finds them.
  std::optional<Mistake> mistake{};
};

/// `file` says what its paths start from. Nothing is run.
DraftReview review_draft(const std::string& text, const fs::path& file);

}  // namespace howbig
