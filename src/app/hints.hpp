// What earlier runs lend to a search.
#pragma once

#include "app/tables.hpp"

namespace howbig {

struct Hints {
  std::vector<Trial> trials{};
  bool same_program = false;

  void lend_to(Problem& problem) const;
};

/// Those of --from, a record or a table, whose path is from the request's directory.
Hints hints_of(const Request& request, const Amounts& budget, const Selection& selection = {});

}  // namespace howbig
