#include "app/search.hpp"

#include "environment/survey.hpp"
#include "order/secrets.hpp"

namespace howbig {
namespace {

Order order_for(const Request& request, const Destination& destination) {
  Order order = parse_order_here(request);
  destination.check();
  // A record keeps its hints, so their source need not outlive its start.
  if (!destination.resume || !read_record(destination.out, Depth::ends)) {
    check_new(request);
    order.problem.hints = hints_of(request);
  }
  return order;
}

}  // namespace

std::vector<Trial> hints_of(const Request& request) {
  const auto from = parse<Course>(request.settings).from;
  if (!from) return {};
  const fs::path folder =
      request.directory == full_path(".") ? fs::path(*from) : fs::path(request.directory) / *from;
  return about("from", [&] { return as_trials(require_record(folder).probes); });
}

Request without_cap(const Header& header) {
  Request request = header.request;
  if (header.kind != Kind::forecast) request.settings.erase("spend");
  return request;
}

Answer carry_out(Opening opening, Context& context) {
  Session session = open_session(std::move(opening), context);
  Result result = session.drive();
  return {session.record(), std::move(result)};
}

Answer search(const Request& request, Kind kind, const Destination& destination, Context& context) {
  return carry_out({order_for(request, destination), {.kind = kind}, destination}, context);
}

Answer resume_search(const fs::path& folder, const Settings& changes, Context& context) {
  const Record record = require_record(folder);
  if (record.is_final()) return {record, *record.result};
  if (!record.header.tool.empty()) {
    refuse("{} is part of a study; resume the study's folder", folder.string());
  }
  Request request = without_cap(record.header);
  for (const auto& [name, values] : changes) request.settings[name] = values;
  return search(request, record.header.kind, {folder, true}, context);
}

Preview preview(const Request& request, const Destination& destination) {
  Order order = order_for(request, destination);
  Snapshot snapshot = inspect(order, false).snapshot;
  const Size first = *decide(order.problem, {}).next;
  order.request = conceal(order.request);
  if (order.prepare) order.prepare = conceal(*order.prepare);
  return {std::move(order), first, std::move(snapshot)};
}

Snapshot environment_of(const Request& request) {
  const Order order = parse_setup(request);
  Snapshot snapshot = survey(order, claim_devices(order.policy, false));
  verify(snapshot, order.policy);
  return snapshot;
}

}  // namespace howbig
