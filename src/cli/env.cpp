#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "environment/survey.hpp"
#include "record/codec.hpp"

namespace howbig {
namespace {

int env(const Arguments& arguments) {
  arguments.expect_operands({});
  const Order order = parse_setup(arguments.request());
  Snapshot snapshot = survey(order, claim_devices(order.policy, false));
  verify(snapshot, order.policy);
  warn(snapshot.warnings);
  if (arguments.json()) {
    print(dump(encode(snapshot)) + "\n");
    return 0;
  }
  std::vector<Strings> rows;
  for (const auto& [name, fact] : snapshot.facts) {
    rows.push_back(
        {name, fact.source,
         to_text(fact.value) + (fact.declared ? " (declared: " + *fact.declared + ")" : "")});
  }
  print(columns(rows, ""));
  return 0;
}

}  // namespace

Command env_command() {
  return {"env",
          "show the environment that a search would record here",
          {"[OPTIONS] [-- COMMAND...]"},
          {"howbig env",
           "howbig env --threads 1 --describe blas='ldd ./kernel | grep blas' -- ./kernel",
           "howbig env --require system.governor=performance"},
          options_for({"launch", "declare*", "describe", "record-env", "input"}),
          env};
}

}  // namespace howbig
