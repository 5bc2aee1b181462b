// What a wish to run something comes to: a command of howbig's, and all that it would execute.
#pragma once

#include "app/workspace.hpp"
#include "base/names.hpp"
#include "record/request.hpp"

namespace howbig {

enum class Venue { here, slurm, by_hand };
constexpr auto names_of(Venue) { return std::array{"here", "slurm", "by_hand"}; }

/// Names are those of a workspace, and numbers are as they were typed.
struct Wish {
  std::string record{};
  std::string file{};  ///< A study file to run into it. Otherwise the record goes on as it is.
  Venue venue = Venue::here;
  std::string at_once{};
  std::string only{};
  std::string redo{};
  std::string job{};   ///< With a size.
  std::string size{};  ///< Just this one is run.
};

struct Proposal {
  Strings words{};
  /// Whose each is, and its order_text().
  Pairs orders{};
  std::size_t jobs = 0;
  std::optional<double> worst_seconds{};
  std::string caution{};

  /// Differs if anything else would be executed.
  std::string digest() const;
};

/// A line for its command, one for each of its scripts, and one for its folder and other options.
std::string order_text(const Request& request);

/// Runs nothing. Throws UserError where the command would refuse.
Proposal propose(const Workspace& workspace, const Wish& wish);

/// The command that stops a record, or just one job of it.
Strings stop_command(const std::string& record, const std::string& job);

}  // namespace howbig
