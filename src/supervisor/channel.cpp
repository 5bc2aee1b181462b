#include "supervisor/channel.hpp"

#include <sys/socket.h>

#include <array>

#include "base/error.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostDescriptors = 3;

struct Envelope {
  explicit Envelope(std::vector<std::uint8_t>& bytes) : data{bytes.data(), bytes.size()} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> control{};
  iovec data;
  msghdr header{};
};

}  // namespace

std::pair<Channel, Channel> Channel::connected() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    refuse_errno("cannot make a socket pair");
  }
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

// MessagePack rather than JSON text, which would mangle arguments that are not UTF-8.
bool Channel::send(const Json& body, const std::vector<int>& descriptors, bool dispensable) const {
  std::vector<std::uint8_t> bytes = Json::to_msgpack(body);
  Envelope envelope(bytes);
  const std::size_t length = descriptors.size() * sizeof(int);
  if (length > 0) {
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(length);
    std::memcpy(CMSG_DATA(rights), descriptors.data(), length);
  }
  envelope.header.msg_controllen = length > 0 ? CMSG_SPACE(length) : 0;
  return ::sendmsg(descriptor(), &envelope.header,
                   MSG_NOSIGNAL | (dispensable ? MSG_DONTWAIT : 0)) > 0;
}

std::optional<Channel::Message> Channel::receive() const {
  const ssize_t size = ::recv(descriptor(), nullptr, 0, MSG_PEEK | MSG_TRUNC);
  if (size <= 0) return {};
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
  Envelope envelope(bytes);
  if (::recvmsg(descriptor(), &envelope.header, MSG_CMSG_CLOEXEC) <= 0) return {};
  Message message{Json::from_msgpack(bytes), {}};
  if (cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
    std::vector<int> received((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(received.data(), CMSG_DATA(rights), received.size() * sizeof(int));
    for (const int fd : received) message.descriptors.emplace_back(fd);
  }
  return message;
}

}  // namespace howbig
