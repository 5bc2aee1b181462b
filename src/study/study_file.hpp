// Reads a study file into the cells that it asks for.
#pragma once

#include "base/error.hpp"
#include "record/study_plan.hpp"

namespace howbig {

inline constexpr std::size_t kMostStudyMebibytes = 1;
inline constexpr std::size_t kMostPlanMebibytes = 32;
inline constexpr std::size_t kMostFiles = 100'000;
inline constexpr std::size_t kMostCells = 10'000;

/// These throw UserError past their limit.
void check_count_of_pairs(std::size_t tools, std::size_t models, const Place& where);
void check_length_of_study(const std::string& text);

/// These throw UserError, with the line and column of the mistake.
StudyPlan parse_study(const std::string& text, const fs::path& file);
/// The same for an order with --vary or --files. The values of `earlier` are kept.
StudyPlan study_of(const Request& request, const std::vector<Cell>& earlier);

}  // namespace howbig
