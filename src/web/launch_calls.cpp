#include "app/proposal.hpp"
#include "web/calls.hpp"

namespace howbig {

void fields(auto& each, Is<Wish> auto& wish) {
  each("record", wish.record);
  each("file", wish.file);
  each("venue", wish.venue);
  each("at_once", wish.at_once);
  each("only", wish.only);
  each("redo", wish.redo);
  each("job", wish.job);
  each("size", wish.size);
}

namespace {

std::string show_proposal(const Workspace& workspace, const Json& given) {
  const Proposal proposal = propose(workspace, given);
  Json orders = Json::array();
  for (const auto& [name, text] : proposal.orders) {
    orders.push_back({{"name", name}, {"text", text}});
  }
  Json json{{"line", "howbig " + shell_line(proposal.words)},
            {"orders", std::move(orders)},
            {"jobs", proposal.jobs},
            {"caution", proposal.caution},
            {"digest", proposal.digest()}};
  FieldWriter{json}("worst", proposal.worst_seconds);
  return dump(json);
}

std::string start_proposal(Desk& desk, const Json& given) {
  const Wish wish = given;
  const Proposal proposal = propose(desk.workspace, wish);
  if (proposal.digest() != given.value("digest", "")) {
    refuse("the commands are no longer those that were shown; look at them again");
  }
  desk.background.start(desk.workspace.inside(wish.record), proposal.words);
  return "{}";
}

std::string start_stopping(Desk& desk, const Json& given) {
  const std::string record = given.at("record");
  // One that was only just launched has yet to open its record.
  if (!given.contains("job")) desk.background.ask_to_stop(desk.workspace.inside(record));
  desk.background.start(desk.workspace.inside(record),
                        stop_command(record, given.value("job", "")));
  return "{}";
}

}  // namespace

Calls launch_calls() {
  return {{"propose", show_proposal}, {"launch", start_proposal}, {"stop", start_stopping}};
}

}  // namespace howbig
