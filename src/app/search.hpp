// One search or forecast of a command: starting it, going on with it, or only looking ahead.
#pragma once

#include "app/opening.hpp"

namespace howbig {

struct Answer {
  Record record;
  Result result;
};

Answer search(const Request& request, Kind kind, const Destination& destination, Context& context);
/// `changes` are of a Sitting's options. A finished search runs nothing.
Answer resume_search(const Record& record, const Settings& changes, Context& context);
/// For the use cases that make an opening of their own.
Answer carry_out(Opening opening, Context& context);

/// What a search would do first. It shows no secret.
struct Preview {
  Order order;
  Size first = 0;
  Snapshot snapshot;
};

/// Checks the order, and executes nothing of it.
Preview preview(const Request& request, Kind kind, const Destination& destination);

/// The facts that a search would record here.
Snapshot environment_of(const Request& request);

/// A search's cap on time ends with the sitting that it was given for. A forecast is defined by it.
Request without_cap(const Header& header);

}  // namespace howbig
