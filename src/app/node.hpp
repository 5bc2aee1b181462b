// howbig on a Slurm node: it runs the probes that it is sent, and answers with what it measured.
#pragma once

#include "app/context.hpp"
#include "slurm/messages.hpp"

namespace howbig {

/// Talks on the two descriptors until it is dismissed. It writes no journal.
void serve_as_node(int input, int output, Context& context);

}  // namespace howbig
