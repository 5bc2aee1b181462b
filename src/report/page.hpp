// The report as one HTML page that needs nothing else.
#pragma once

#include "base/json.hpp"
#include "report/columns.hpp"

namespace howbig {

/// The JSON of the page's index, tables and plots, each under its id: all but the runs.
Pairs overview_documents(const std::string& name, const Figures& figures,
                         const ColumnChoice& columns, bool with_output);
/// The snapshots, by id.
Json environments_data(const Figures& figures);

/// Nothing that a target printed is included, but for its metrics, unless `with_output`.
std::string to_page(const std::string& name, const Figures& figures, const ColumnChoice& columns,
                    bool with_output);

}  // namespace howbig
