// A registry's large inputs as JSON files, which programs in other languages can read too.
// Unlike kernel.hpp, this header needs nlohmann/json and POSIX.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include "howbig/kernel.hpp"

namespace howbig::kernel {

/// A fixture that is not what the registry describes. Measuring on it would mislead.
class FixtureError : public std::runtime_error {
 public:
  FixtureError(const std::filesystem::path& file, const std::string& problem)
      : std::runtime_error(file.string() + ": " + problem) {}
};

namespace detail {

// The seed is text, since many JSON readers would round a 64-bit integer.
inline nlohmann::json metadata(const Case& wanted, int version) {
  constexpr std::array kKinds{"vector", "matrix", "spd"};
  nlohmann::json json{{"dataset_version", version},
                      {"name", wanted.name},
                      {"generator", "splitmix64"},
                      {"kind", kKinds.at(static_cast<std::size_t>(wanted.kind))},
                      {"seed", std::to_string(wanted.seed)},
                      {"shape", {wanted.rows, wanted.cols}}};
  if (wanted.kind == Case::Kind::spd) json["alpha"] = wanted.alpha;
  return json;
}

// A reader sees either no file or all of it, however many programs write at once.
inline void write_atomically(const std::filesystem::path& file, const std::string& text) {
  std::string temporary = file.string() + ".XXXXXX";
  const int fd = ::mkstemp(temporary.data());
  if (fd < 0) throw FixtureError(file, "cannot be created");
  std::ofstream stream(temporary, std::ios::binary);
  stream << text << std::flush;
  const bool written = stream.good() && ::fchmod(fd, 0644) == 0 && ::fsync(fd) == 0;
  ::close(fd);
  if (written && std::rename(temporary.c_str(), file.c_str()) == 0) return;
  ::unlink(temporary.c_str());
  throw FixtureError(file, "cannot be written");
}

inline Matrix read_fixture(const std::filesystem::path& file, const Case& wanted, int version) {
  const auto reject = [&](const std::string& problem) {
    return FixtureError(file, problem + "; delete the file to have it made again");
  };
  const auto json = nlohmann::json::parse(std::ifstream(file), nullptr, false);
  if (!json.is_object()) throw reject("it is not a JSON object");
  const nlohmann::json expected = metadata(wanted, version);
  for (const auto& [key, value] : expected.items()) {
    const nlohmann::json found = json.value(key, nlohmann::json());
    if (found != value) {
      throw reject(key + " is " + found.dump() + ", but the registry says " + value.dump());
    }
  }
  Matrix matrix(wanted.rows, wanted.cols);
  const auto values = json.find("values");
  if (values == json.end() || !values->is_array() || values->size() != matrix.values().size() ||
      !std::all_of(values->begin(), values->end(), std::mem_fn(&nlohmann::json::is_number))) {
    throw reject("its values do not fill its shape");
  }
  std::copy(values->begin(), values->end(), matrix.data());
  if (json.value("checksum_mixed", nlohmann::json()) != hex(checksum(matrix).mixed())) {
    throw reject("its values do not match its checksum");
  }
  return matrix;
}

}  // namespace detail

/// Reads folder/NAME.json, first making it from the case's seed if it is missing.
/// Throws FixtureError if its version, metadata, shape or checksum disagrees.
inline Matrix load(const Registry& registry, const std::string& name,
                   const std::filesystem::path& folder) {
  const Case wanted = registry.at(name);
  const std::filesystem::path file = folder / (name + ".json");
  if (std::filesystem::exists(file)) return detail::read_fixture(file, wanted, registry.version());

  Matrix matrix = wanted.generate();
  nlohmann::json json = detail::metadata(wanted, registry.version());
  json["checksum_mixed"] = detail::hex(checksum(matrix).mixed());
  json["values"] = matrix.values();
  if (!folder.empty()) std::filesystem::create_directories(folder);
  detail::write_atomically(file, json.dump() + "\n");
  return matrix;
}

}  // namespace howbig::kernel
