#include "table/hyperfine.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"

namespace howbig {

std::vector<Row> hyperfine_grid(std::string_view json) try {
  std::vector<Row> rows{{0, {"n", "seconds", "outcome", "command"}}};
  const Json document = Json::parse(json);
  for (const Json& result : document.at("results")) {
    const Json parameters = result.value("parameters", Json::object());
    if (parameters.size() != 1 && !parameters.contains("n")) {
      refuse("the export must be of a scan over one parameter, the size (hyperfine -P or -L)");
    }
    const Json codes = result.value("exit_codes", Json::array());
    const bool passed =
        std::all_of(codes.begin(), codes.end(), [](const Json& code) { return code == 0; });
    rows.push_back({rows.size(),
                    {parameters.value("n", parameters.front()),
                     fmt::format("{:e}", result.at("median").get<double>()),
                     passed ? "ok" : "failed", result.value("command", "")}});
  }
  return rows;
} catch (const Json::exception& error) {
  refuse("this is not hyperfine's JSON export ({})", error.what());
}

}  // namespace howbig
