// What work needs of a machine, and how to ask Slurm for that.
#pragma once

#include "order/order.hpp"
#include "record/probe.hpp"

namespace howbig {

struct Needs {
  std::optional<double> seconds{};  ///< At worst. Unknown without a limit on time.
  double seconds_at_once = 0;       ///< Of a single run, which cannot be cut in two.
  std::optional<double> bytes{};    ///< Unknown without a limit on memory.
  bool is_share = false;            ///< Of the machine's memory, whichever machine that is.
  Size cpus = 1;
  bool is_pinned = false;
  std::size_t gpus = 0;
  int workers = 1;  ///< Each of which needs all that.
};

/// For so many runs that take their whole budget.
Needs needs_of(const Order& order, double runs);
/// For one piece of work after the other.
Needs in_turn(const Needs& first, const Needs& second);

/// The seconds that the order's next probe may take, given those so far.
double longest_probe(const Order& order, const std::vector<Probe>& probes);

/// `chosen`, and what else asks for those needs without clashing with it. A flag is "true" or
/// "false". Throws UserError if the seconds allowed are too few for a single run.
StringMap slurm_options(const Needs& needs, StringMap chosen, std::optional<double> allowed);

/// What the variables of srun and sbatch say about where to run, under the names of their options.
StringMap options_in_environment();

Strings as_arguments(const StringMap& options);

}  // namespace howbig
