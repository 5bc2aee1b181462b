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
            const fs::path before = arguments.operands[0];
            const fs::path after = arguments.operands[1];
            const auto pairs = compare(read_collection(before), read_collection(after),
                                       parse_comparison_options(arguments.settings));
            return show_comparison(before, after, pairs, arguments);
          }};
}

}  // namespace howbig
