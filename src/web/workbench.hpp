// The server of `howbig serve`.
#pragma once

#include <functional>

#include "base/files.hpp"
#include "order/forms.hpp"

namespace howbig {

struct Serving {
  std::optional<Size> port;
};

void options(auto& each, Is<Serving> auto& serving) {
  each(serving.port, form::kSize,
       {Group::output, "port", "listen here; 0 for any free port (default 8642, if free)"});
}

/// Tells its address once it listens, and returns when a signal asks it to. Throws UserError.
void serve_workbench(const fs::path& folder, const Serving& serving,
                     const std::function<void(const std::string& address)>& tell);

}  // namespace howbig
