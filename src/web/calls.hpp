// What the workbench's page may ask of the server. workbench/types.d.ts has the same from its side.
#pragma once

#include <variant>

#include "app/monitor.hpp"
#include "app/tryout.hpp"
#include "app/workspace.hpp"
#include "base/json.hpp"

namespace howbig {

/// All that the server holds. None of it is missed when the server ends.
struct Desk {
  explicit Desk(const fs::path& folder) : workspace(folder), background(workspace.root()) {}

  Workspace workspace;
  Background background;
  std::optional<Tryout> tryout;
  QueueWatch queue;
  std::map<fs::path, RecordMonitor> monitors;
};

/// A call takes JSON, and gives JSON or a file's content. It throws UserError.
using DeskCall = std::string (*)(Desk& desk, const Json& given);
/// One that needs only the files, and may be slow. It is answered aside, so that nothing waits.
using SideCall = std::string (*)(const Workspace& workspace, const Json& given);
using Calls = std::map<std::string, std::variant<DeskCall, SideCall>, std::less<>>;

/// A call's answer if it would tell only what was given as `known`. The server then asks it again.
inline constexpr const char* kNothingNew = "null";

/// Writing a study file, and trying it.
Calls study_calls();
/// Looking at records.
Calls record_calls();
/// Starting and stopping work on them.
Calls launch_calls();

}  // namespace howbig
