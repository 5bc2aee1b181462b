#include "cli/tables.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "cli/terminal.hpp"
#include "table/table.hpp"

namespace howbig {

Record table_record(const fs::path& path, const Amounts& budget, Strings& warnings) {
  if (is_folder(path)) {
    refuse("{0} is a folder, not a table; to use a record's probes, give --from {0}",
           path.string());
  }
  if (path == "-" && ::isatty(STDIN_FILENO) == 1) {
    say("Reading the table from the terminal; end it with Ctrl-D.\n");
  }
  RunTable table = read_table(path, budget);
  warnings = std::move(table.warnings);
  return {.header = {.budget = budget}, .probes = std::move(table.probes)};
}

}  // namespace howbig
