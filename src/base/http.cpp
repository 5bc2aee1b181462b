#include "base/http.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cmath>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace howbig {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using NetworkError = boost::system::error_code;

struct HttpService {
  std::size_t most_body_bytes;
  HttpServer::Handler handler;
  int connections = 0;
  int held = 0;
};

HttpRequest plain_request(http::request<http::string_body> message) {
  const std::string target(message.target());
  const std::size_t mark = std::min(target.find('?'), target.size());
  const auto origin = message.find(http::field::origin);
  return {std::string(message.method_string()),
          target.substr(0, mark),
          target.substr(std::min(mark + 1, target.size())),
          std::string(message[http::field::host]),
          origin != message.end() ? std::optional(std::string(origin->value())) : std::nullopt,
          std::move(message.body())};
}

class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Tcp::socket socket, HttpService& service)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), service_(service) {
    ++service_.connections;
  }
  ~HttpConnection() { --service_.connections; }
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;

  void read() {
    allow(std::chrono::seconds(20));
    parser_.emplace().body_limit(service_.most_body_bytes);
    // All at once, Boost 1.74 forgets a length past the limit if some of the body came with it.
    http::async_read_header(socket_, buffer_, *parser_, then(&HttpConnection::read_body));
  }

 private:
  using Step = void (HttpConnection::*)(NetworkError);

  std::function<void(NetworkError, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](NetworkError error, std::size_t) {
      std::invoke(step, *self, error);
    };
  }

  void allow(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](NetworkError error) {
      if (const auto self = weak.lock(); self && !error) std::ignore = self->socket_.close(error);
    });
  }

  void read_body(NetworkError error) {
    if (error) return answer(error);
    http::async_read(socket_, buffer_, *parser_, then(&HttpConnection::answer));
  }

  void answer(NetworkError error) {
    if (error == http::error::body_limit || error == http::error::header_limit) {
      send({413, "text/plain", "The request is too large.\n"}, false);
    } else if (!error) {
      stays_ = parser_->keep_alive() && parser_->get().method() != http::verb::head;
      request_ = plain_request(parser_->release());
      consult();
    }
  }

  void consult() {
    request_.others_held = service_.held;
    HttpResponse response = service_.handler(request_);
    if (!response.hold_seconds) {
      request_ = {};
      return send(std::move(response), stays_);
    }
    ++service_.held;
    request_.held_seconds += *response.hold_seconds;
    deadline_.expires_after(std::chrono::milliseconds(std::lround(1000 * *response.hold_seconds)));
    deadline_.async_wait([self = shared_from_this()](NetworkError) {
      --self->service_.held;
      char next = 0;
      const bool has_left =
          ::recv(self->socket_.native_handle(), &next, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
      if (!has_left) self->consult();
    });
  }

  void send(HttpResponse response, bool stays) {
    allow(std::chrono::seconds(300));
    response_ = {static_cast<http::status>(response.status), 11, std::move(response.body)};
    response_.set(http::field::content_type, response.type);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.keep_alive(stays);
    response_.prepare_payload();
    http::async_write(socket_, response_, then(&HttpConnection::go_on));
  }

  void go_on(NetworkError error) {
    if (!error && std::exchange(response_, {}).keep_alive()) read();
  }

  Tcp::socket socket_;
  asio::steady_timer deadline_;
  HttpService& service_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  HttpRequest request_;
  bool stays_ = false;
  http::response<http::string_body> response_;
};

}  // namespace

struct HttpServer::Listener {
  HttpService service;
  asio::io_context loop{1};
  Tcp::acceptor acceptor{loop};

  void accept() {
    acceptor.async_accept([this](NetworkError error, Tcp::socket socket) {
      constexpr int kMostConnections = 128;
      if (!error && service.connections < kMostConnections) {
        std::ignore = socket.set_option(Tcp::no_delay(true), error);
        std::make_shared<HttpConnection>(std::move(socket), service)->read();
      }
      accept();
    });
  }
};

HttpServer::HttpServer(std::uint16_t port, std::size_t most_body_bytes, Handler handler)
    : listener_(new Listener{{most_body_bytes, std::move(handler)}}) {
  try {
    listener_->acceptor = {listener_->loop, {asio::ip::address_v4::loopback(), port}};
  } catch (const boost::system::system_error& error) {
    throw std::system_error(error.code().value(), std::generic_category());
  }
  listener_->accept();
}

HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const { return listener_->acceptor.local_endpoint().port(); }

void HttpServer::run_until_readable(int descriptor) {
  asio::io_context& loop = listener_->loop;
  asio::posix::stream_descriptor watched(loop, ::dup(descriptor));
  watched.async_wait(asio::posix::descriptor_base::wait_read, [&](NetworkError) { loop.stop(); });
  loop.restart();
  loop.run();
  ::close(watched.release());  // Closing a copy would leave it in the loop's epoll set.
}

}  // namespace howbig
