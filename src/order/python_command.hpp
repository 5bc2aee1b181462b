// A command that runs Python, taken apart.
#pragma once

#include <optional>

#include "order/order.hpp"

namespace howbig {

struct PythonCommand {
  Strings interpreter;  ///< With its options, and whatever comes before it, such as `env`.
  Strings program;      ///< A script, or -m or -c and what follows; and then the arguments.
};

/// Nothing if the words name no Python, or give it no program.
std::optional<PythonCommand> split_python(const Strings& words);
/// Also for a script whose first line names Python.
std::optional<PythonCommand> python_command(const Order& order, const Bindings& bindings);

}  // namespace howbig
