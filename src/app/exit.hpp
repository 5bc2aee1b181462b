// The exit statuses of howbig's commands, but for those of signals.
#pragma once

namespace howbig {

enum Exit { kAnswered, kNoneOrDifferent, kRefused, kBroken, kUnfinished };

}  // namespace howbig
