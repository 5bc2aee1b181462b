#include "order/options.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"

namespace howbig {

std::span<const Option> order_options() {
  constexpr unsigned kMany = Option::kRepeats;
  constexpr unsigned kIncidental = Option::kIncidental;
  static const std::vector<Option> kOptions{
      {"budget", "time", "DURATION", "wall time of one run: 90s, 10m, 1h30m"},
      {"budget", "cpu-time", "DURATION", "CPU time of one run, over all its processes"},
      {"budget", "memory", "BYTES", "resident memory of all its processes: 4GiB, 90%"},
      {"budget", "gpu-memory", "BYTES", "memory on each NVIDIA GPU: 20GiB, 95%"},
      {"budget", "limit", "NAME=VALUE", "a limit on a metric: states=1e7, seconds=2", kMany},

      {"sizes", "min", "N", "the smallest size to run (default 1)"},
      {"sizes", "max", "N", "the largest size to run"},
      {"sizes", "multiple-of", "N", "run only multiples of N"},
      {"sizes", "powers-of", "N", "run only powers of N"},
      {"sizes", "sizes", "LIST", "run only these: 5,10,20"},
      {"sizes", "start", "N", "a guess at the bound, right or wrong"},
      {"sizes", "from", "DIR", "take hints, never proof, from an earlier record"},

      {"effort", "tolerance", "SHARE", "width of the proof (default 1%; 0 for adjacent sizes)"},
      {"effort", "runs", "K", "decide the proof's sizes by a majority of K (odd) runs"},
      {"effort", "strategy", "auto|step|bisect", "how sizes are chosen (default auto)"},
      {"effort", "spend", "DURATION", "cap on the time of the whole search", kIncidental},
      {"effort", "backstop", "DURATION", "give up on a run that --time does not limit",
       kIncidental},

      {"outcome", "ok-exit", "LIST", "exit statuses that mean success, instead of 0"},
      {"outcome", "expect", "REGEX", "a run without a matching line has failed", kMany},
      {"outcome", "fail-pattern", "REGEX", "a run with a matching line has failed", kMany},
      {"outcome", "over-exit", "LIST", "exit statuses or signals that mean over budget"},
      {"outcome", "over-pattern", "REGEX", "a run with a matching line is over budget", kMany},
      {"outcome", "no-signatures", "", "ignore the built-in messages for giving up"},
      {"outcome", "metric", "NAME=REGEX", "record the first group of the last match", kMany},

      {"launch", "prepare", "CMD", "shell command to run before each probe, off budget"},
      {"launch", "stdin", "FILE", "standard input (default: none)"},
      {"launch", "cwd", "DIR", "working directory; {dir} is a scratch folder"},
      {"launch", "env", "NAME=VALUE", "set and record a variable", kMany},
      {"launch", "seed", "N", "the value of {seed} (default 1)"},
      {"launch", "threads", "N", "cap the threads of OpenMP, BLAS and the like"},
      {"launch", "affinity", "CPUS", "pin the target to these CPUs: 0-3,8"},
      {"launch", "gpu", "LIST", "show the target only these GPUs"},
      {"launch", "require", "FACT=VALUE", "refuse to run otherwise; also != < <= > >=", kMany},
      {"launch", "warn-unless", "FACT=VALUE", "as --require, but only warn", kMany},

      {"record", "keep", "", "keep each probe's scratch folder", kIncidental},
      {"record", "declare", "FACT=VALUE", "record a fact that cannot be detected", kMany},
      {"record", "declare-file", "FILE", "this machine's declarations, in TOML", kIncidental},
      {"record", "describe", "NAME=CMD", "record what a shell command prints", kMany},
      {"record", "record-env", "NAME", "record this inherited variable too", kMany},
      {"record", "input", "FILE", "record the SHA-256 of a file that the target reads", kMany},
      {"record", "output-file", "FILE", "take the checksum of a file that it writes", kMany},
      {"record", "checksum-lines", "REGEX", "take a checksum of just these lines of output"},
  };
  return kOptions;
}

const Option* find_order_option(std::string_view name) {
  const auto options = order_options();
  const auto found = std::find_if(options.begin(), options.end(),
                                  [&](const Option& option) { return option.name == name; });
  return found != options.end() ? &*found : nullptr;
}

std::optional<std::string> Settings::one(std::string_view name) const {
  const Strings given = all(name);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

Strings Settings::all(std::string_view name) const {
  const auto found = values.find(name);
  return found != values.end() ? found->second : Strings();
}

Strings Settings::list(std::string_view name) const {
  Strings items;
  for (const std::string& value : all(name)) {
    for (const std::string_view item : split(value, ",")) items.emplace_back(trim(item));
  }
  return items;
}

StringMap Settings::pairs(std::string_view name) const {
  StringMap pairs;
  for (const std::string& value : all(name)) {
    const std::size_t equals = value.find('=');
    if (equals == 0 || equals == value.npos) {
      refuse("--{}: '{}' is not of the form NAME=VALUE", name, value);
    }
    pairs[value.substr(0, equals)] = value.substr(equals + 1);
  }
  return pairs;
}

}  // namespace howbig
