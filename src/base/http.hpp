// An HTTP server on the loopback interface. It answers one request at a time, in the caller's
// thread, and waits for no client.
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <memory>

#include "base/text.hpp"

namespace howbig {

struct HttpRequest {
  std::string method;
  std::string path;
  std::string query;
  std::string host;
  std::optional<std::string> origin;
  std::string body;
  double held_seconds = 0;
  int others_held = 0;
  std::any memo{};  ///< The handler's own, kept for as long as the request is held.
};

struct HttpResponse {
  unsigned status = 200;
  std::string type{};
  std::string body{};
  Pairs headers{};
  /// If set, nothing is sent, and the handler gets the request again after so many seconds.
  std::optional<double> hold_seconds{};
};

class HttpServer {
 public:
  using Handler = std::function<HttpResponse(HttpRequest&)>;

  /// Port 0 is any free one. Throws std::system_error if the port cannot be had.
  HttpServer(std::uint16_t port, std::size_t most_body_bytes, Handler handler);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  std::uint16_t port() const;
  void run_until_readable(int descriptor);

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace howbig
