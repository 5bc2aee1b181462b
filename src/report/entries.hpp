// What the tables have in common: a group of columns for each tool, and how a reading is written.
#pragma once

#include "report/columns.hpp"
#include "typeset/grid.hpp"

namespace howbig {

/// One model's series, by tool; null where a tool has none.
using Rivals = std::vector<const Series*>;

/// For each model on which some tool has something to show; the others are null.
std::vector<Rivals> rivals_of(const Figures& figures, bool (*has_any)(const Series&));
const Series& first_of(const Rivals& rivals);
/// Not if their budgets or machines differ, or there is just one.
bool can_be_ranked(const Figures& figures, const Rivals& rivals);

/// With a label for the model, and a group for each tool.
Grid grid_of_tools(const Figures& figures, std::string title);
/// Drops the tools that no row has, and says once what is the same everywhere.
void finish(Grid& grid);

/// To the series' runs, or to those of one size or file.
void link_to(Entry& entry, const Series& series, const std::string& subject = {});
/// For a tool that was not given the row's model or size.
Entries absent();
Entry number_entry(std::string text, double rank);
/// Exact if it is whole.
Entry scalar_entry(const Scalar& value);
/// A value of --let.
Entry computed_entry(const StringMap& computed, const std::string& name);
/// Empty if the instance has no median of it.
Entry reading_entry(const Instance& instance, const Quantity& quantity);
Quantity quantity_for(const std::string& name, const std::vector<const Instance*>& instances);
/// Says what the spreads of these entries mean, and how large they are for where they are not
/// shown.
void explain_spreads(Grid& grid, const std::vector<const Instance*>& instances,
                     const std::vector<Quantity>& quantities);

inline constexpr const char* kDisagreement = "The tools' results disagree.";

}  // namespace howbig
