#include "cli/comparing.hpp"

namespace howbig {

Command compare_command() {
  return {"compare",
          "compare two records: bounds, checksums, timings, environments",
          {"DIR DIR [OPTIONS]"},
          {"howbig compare night again", "howbig compare baseline today --allow 5%"},
          options_for({}, comparison_options()),
          [](const Arguments& arguments) {
            arguments.expect_operands({"the first record", "the second record"});
            return show_comparison(arguments.operands[0], arguments.operands[1], arguments);
          }};
}

}  // namespace howbig
