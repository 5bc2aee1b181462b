#include "web/guard.hpp"

#include <openssl/crypto.h>
#include <unistd.h>

#include <array>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "order/pattern.hpp"

namespace howbig {

Guard::Guard() {
  std::array<unsigned char, 24> token{};
  if (::getentropy(token.data(), token.size()) != 0) refuse_errno("cannot make a token");
  query_ = fmt::format("token={:02x}", fmt::join(token, ""));
}

std::optional<std::string> Guard::objection(const HttpRequest& request) const {
  // Any other name may be a stranger's that resolves to this machine. A tunnel may change the port.
  static const Pattern kOwnHost(R"(^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$)");
  if (!kOwnHost.matches(request.host)) {
    return "The workbench answers only as 127.0.0.1 or localhost.";
  }
  if (request.origin && *request.origin != "http://" + request.host) {
    return "The workbench answers only its own page.";
  }
  if (request.query.size() != query_.size() ||
      CRYPTO_memcmp(request.query.data(), query_.data(), query_.size()) != 0) {
    return "Open the address that howbig serve printed, with its token.";
  }
  return {};
}

Pairs Guard::headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src "
           "data:; "
           "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"},
          {"Cache-Control", "no-store"}};
}

}  // namespace howbig
