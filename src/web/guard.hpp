// Lets in only whoever was given the address. The workbench runs commands as its owner.
#pragma once

#include "base/http.hpp"

namespace howbig {

class Guard {
 public:
  Guard();

  /// What every address must have after its "?". A cookie would go to other ports' servers too.
  const std::string& query() const { return query_; }
  /// Why the request is turned away, if it is.
  std::optional<std::string> objection(const HttpRequest& request) const;
  /// For every response.
  static Pairs headers();

 private:
  std::string query_;
};

}  // namespace howbig
