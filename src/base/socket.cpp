#include "base/socket.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/error.hpp"

namespace howbig {
namespace {

struct Envelope {
  Envelope(std::string& bytes, std::size_t descriptors) : data{bytes.data(), bytes.size()} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = descriptors > 0 ? CMSG_SPACE(descriptors * sizeof(int)) : 0;
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors * sizeof(int));
  }
  static constexpr std::size_t kMostDescriptors = 3;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> control{};
  cmsghdr* rights = reinterpret_cast<cmsghdr*>(control.data());
  int* descriptors = reinterpret_cast<int*>(CMSG_DATA(rights));
  iovec data;
  msghdr header{};
};

}  // namespace

std::pair<Socket, Socket> Socket::connected() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    refuse_errno("cannot make a socket pair");
  }
  return {Socket(Descriptor(ends[0])), Socket(Descriptor(ends[1]))};
}

bool Socket::send(std::string bytes, std::span<const int> descriptors, bool wait) const {
  const Envelope envelope(bytes, descriptors.size());
  std::ranges::copy(descriptors, envelope.descriptors);
  return ::sendmsg(descriptor(), &envelope.header, MSG_NOSIGNAL | (wait ? 0 : MSG_DONTWAIT)) > 0;
}

void Socket::hang_up() const { ::shutdown(descriptor(), SHUT_WR); }

bool Socket::ready(double seconds) const {
  std::array<pollfd, 1> events{{{descriptor(), POLLIN, 0}}};
  wait_for(events, seconds);
  return events[0].revents != 0;
}

std::optional<Socket::Message> Socket::receive() const {
  const ssize_t size = ::recv(descriptor(), nullptr, 0, MSG_PEEK | MSG_TRUNC);
  if (size <= 0) return {};
  Message message{std::string(static_cast<std::size_t>(size), '\0'), {}};
  Envelope envelope(message.bytes, Envelope::kMostDescriptors);
  if (::recvmsg(descriptor(), &envelope.header, MSG_CMSG_CLOEXEC) <= 0 ||
      (envelope.header.msg_flags & MSG_CTRUNC) != 0) {
    return {};
  }
  if (envelope.header.msg_controllen == 0) return message;
  const std::size_t count = (envelope.rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
  for (const int fd : std::span(envelope.descriptors, count)) message.descriptors.emplace_back(fd);
  return message;
}

bool Socket::send_words(const Strings& words, std::span<const int> descriptors) const {
  return send(join(words, std::string(1, '\0')) + '\0', descriptors);
}

Strings Socket::receive_words() const {
  const std::string bytes = receive().value_or(Message()).bytes;
  Strings words;
  for (std::size_t at = 0; at < bytes.size(); at += words.back().size() + 1) {
    words.emplace_back(&bytes[at]);
  }
  return words;
}

}  // namespace howbig
