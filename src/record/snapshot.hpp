// The environment of a search, as the target sees it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace howbig {

/// The facts that howbig itself goes by.
namespace fact {
inline constexpr const char* kExecutable = "target.executable";  ///< Its hash.
inline constexpr const char* kPath = "target.path";
inline constexpr std::string_view kFile = "target.file.";  ///< Then a name; its hash.
inline constexpr const char* kInstanceFile = "target.file.{file}";
}  // namespace fact

struct Fact {
  Scalar value{};
  std::string source{};  ///< "detected", "declared", "enforced", or a describer's name.
  std::optional<std::string> declared{};  ///< What the user declared, where that disagrees.
};

using Facts = std::map<std::string, Fact, std::less<>>;

struct Snapshot {
  std::string id{};  ///< A hash of the facts.
  Facts facts{};
  Strings warnings{};

  std::optional<std::string> text(std::string_view name) const {
    const auto found = facts.find(name);
    return found != facts.end() ? std::optional(to_text(found->second.value)) : std::nullopt;
  }
};

}  // namespace howbig
