#include "app/search.hpp"

#include "app/hints.hpp"
#include "environment/seats.hpp"
#include "environment/survey.hpp"
#include "order/secrets.hpp"
#include "probe/preflight.hpp"

namespace howbig {
namespace {

Opening opening_for(const Request& request, Kind kind, const Destination& destination) {
  if (kind == Kind::forecast && !parse<Sitting>(request.settings).spend) {
    refuse(
        "give --spend, the time that the forecast may take, and a command after --; or give a "
        "table");
  }
  for (const char* option : {"chance", "vary", "files"}) {
    if (kind == Kind::forecast && request.settings.contains(option)) {
      refuse_option(option, "it is for howbig run, which takes --spend too");
    }
  }
  Order order = parse_order_here(request);
  if (kind == Kind::forecast && order.workers.jobs > 1) {
    refuse_option("jobs", "each run of a forecast is chosen from the one before; leave it out");
  }
  destination.check();
  // A record keeps its hints, so their source need not outlive its start.
  if (!destination.resume || !read_record(destination.out, Depth::ends)) {
    check_new(request);
    hints_of(request, order.problem.budget).lend_to(order.problem);
  }
  return {std::move(order), {.kind = kind}, destination};
}

}  // namespace

Request without_cap(const Header& header) {
  Request request = header.request;
  if (header.kind != Kind::forecast) request.settings.erase("spend");
  return request;
}

Answer carry_out(Opening opening, Context& context) {
  if (const fs::path& out = opening.destination.out; opening.order.workers.slurm && !out.empty()) {
    if (auto record = read_record(out);
        record && record->is_final() &&
        !can_be_sharpened(*record, opening.order)) {  // It needs no node.
      check_resumable(*record, opening);
      return {*record, *record->result};
    }
  }
  Session session = open_session(std::move(opening), context);
  Result result = session.drive();
  return {session.record(), std::move(result)};
}

Answer search(const Request& request, Kind kind, const Destination& destination, Context& context) {
  return carry_out(opening_for(request, kind, destination), context);
}

Answer resume_search(const Record& record, const Settings& changes, Context& context) {
  const fs::path& folder = record.folder;
  if (record.is_final() && !can_be_sharpened(record, parse<Sitting>(changes))) {
    return {record, *record.result};
  }
  if (!record.header.tool.empty()) {
    refuse("{} is part of a study; resume the study's folder", folder.string());
  }
  Request request = without_cap(record.header);
  for (const auto& [name, values] : changes) request.settings[name] = values;
  return search(request, record.header.kind, {folder, true}, context);
}

Preview preview(const Request& request, Kind kind, const Destination& destination) {
  Opening opening = opening_for(request, kind, destination);
  if (const auto record = destination.out.empty() ? std::nullopt : read_record(destination.out)) {
    check_resumable(*record, opening);
  }
  Order& order = opening.order;
  Snapshot snapshot;
  if (order.workers.slurm) {
    check_launchable(order);
  } else {
    const Inspection inspection = inspect(order, false);
    seats_for(order, inspection.devices, {});
    snapshot = inspection.snapshot;
  }
  const Size first = *decide(order.problem, {}).next;
  order.request = conceal(order.request);
  order.cwd = conceal(order.cwd);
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
