#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

struct evp_md_ctx_st;

namespace howbig {

class Sha256 {
 public:
  Sha256();
  void add(std::string_view bytes);
  /// In hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256(std::string_view bytes);
/// Nothing unless the path is a regular file that can be read.
std::optional<std::string> sha256_of_file(const fs::path& path);

}  // namespace howbig
