#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>

#include "order/pattern.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

// The real server, on the sandbox's folder `served`. Stand-ins for programs go in `bin`.
class Served {
 public:
  explicit Served(const Sandbox& box) {
    make_folder(box / "served");
    pid_ = box.start("PATH=$PWD/bin:$PATH howbig serve served --port 0 -q >address");
    REQUIRE(eventually([&] { return box.read("address").ends_with('\n'); }));
    const std::string address = box.read("address");
    port_ = std::stoi(std::string(Pattern(R"(^http://127\.0\.0\.1:(\d+)/)").capture(address)));
    query = Pattern(R"(\?token=[0-9a-f]{48})").capture(address);
  }
  ~Served() {
    ::kill(pid_, SIGTERM);
    Sandbox::finish(pid_);
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;

  Descriptor connect(in_addr_t host = INADDR_LOOPBACK) const {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port_)), {htonl(host)}, {}};
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      socket.close();
    }
    return socket;
  }

  std::string ask(const std::string& line, const std::string& headers = "Host: localhost:1\r\n",
                  const std::string& body = "") const {
    const Descriptor socket = connect();
    write_all(socket.get(),
              fmt::format("{} HTTP/1.1\r\n{}Connection: close\r\n\r\n{}", line, headers, body));
    return read_all(socket.get()).value_or("");
  }

  /// Does not wait for the answer.
  Descriptor send(const std::string& call, const Json& given) const {
    const std::string body = dump(given);
    Descriptor socket = connect();
    write_all(socket.get(), fmt::format("POST /{}{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                                        "{}\r\nConnection: close\r\n\r\n{}",
                                        call, query, body.size(), body));
    return socket;
  }
  std::string post(const std::string& call, const Json& given) const {
    const std::string reply = read_all(send(call, given).get()).value_or("");
    return reply.substr(reply.find("\r\n\r\n") + 4);
  }
  Json call(const std::string& name, const Json& given) const {
    return Json::parse(post(name, given));
  }

  std::string query;

 private:
  pid_t pid_;
  int port_;
};

inline const std::string kCounting =
    "limit.w = 20\n[tool.t]\ncommand = ['echo', 'howbig: w={n}']\n";

}  // namespace howbig::test
