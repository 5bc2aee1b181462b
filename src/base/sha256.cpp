#include "base/sha256.hpp"

#include <fcntl.h>
#include <openssl/evp.h>

#include <array>
#include <stdexcept>

#include <fmt/ranges.h>

namespace howbig {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL offers no SHA-256");
  }
}

void Sha256::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.finish();
}

std::optional<std::string> sha256_of_file(const fs::path& path) {
  if (!is_file(path)) return {};
  const Descriptor file = open_file(path, O_RDONLY);
  Sha256 hash;
  while (const auto block = read_all(file.get(), 1 << 16)) {
    if (block->empty()) return hash.finish();
    hash.add(*block);
  }
  return {};
}

}  // namespace howbig
