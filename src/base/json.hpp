// JSON for plain structs. A struct lists its members once, in an overload of
//   void fields(auto& each, Is<Struct> auto& value) { each("key", value.member); ... }
// which serves both directions. Empty members are left out, and missing keys leave the default.
#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/is.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

template <>
struct nlohmann::adl_serializer<howbig::Scalar> {
  static void to_json(ordered_json& json, const howbig::Scalar& value) {
    std::visit([&](const auto& held) { json = held; }, value);
  }
  static void from_json(const ordered_json& json, howbig::Scalar& value) {
    if (json.is_number_integer()) {
      value = json.get<std::int64_t>();
    } else if (json.is_number()) {
      value = json.get<double>();
    } else {
      value = json.get<std::string>();
    }
  }
};

template <howbig::Named Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(ordered_json& json, Enum value) { json = howbig::name_of(value); }
  static void from_json(const ordered_json& json, Enum& value) {
    const auto known = howbig::named<Enum>(json.get<std::string>());
    if (!known) {
      howbig::refuse("'{}' is not one of {}; restore the file", json.get<std::string>(),
                     fmt::join(names_of(Enum()), ", "));
    }
    value = *known;
  }
};

namespace howbig {

using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8 are replaced.
inline std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

struct FieldWriter {
  Json& json;

  template <class T>
  void operator()(const char* key, const std::optional<T>& value) {
    if (value) json[key] = *value;
  }
  template <class T>
  void operator()(const char* key, const T& value) {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    }
    json[key] = value;
  }
};

struct FieldReader {
  const Json& json;

  template <class T>
  void operator()(const char* key, std::optional<T>& value) {
    if (const auto found = json.find(key); found != json.end()) value = found->template get<T>();
  }
  template <class T>
  void operator()(const char* key, T& value) {
    if (const auto found = json.find(key); found != json.end()) found->get_to(value);
  }
};

template <class T>
  requires requires(FieldWriter writer, const T& value) { fields(writer, value); }
void to_json(Json& json, const T& value) {
  json = Json::object();
  FieldWriter writer{json};
  fields(writer, value);
}

template <class T>
  requires requires(FieldReader reader, T& value) { fields(reader, value); }
void from_json(const Json& json, T& value) {
  FieldReader reader{json};
  fields(reader, value);
}

}  // namespace howbig
