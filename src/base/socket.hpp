// One end of a connection between two of our processes: whole messages, with open descriptors.
#pragma once

#include <span>

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {

class Socket {
 public:
  struct Message {
    std::string bytes;
    std::vector<Descriptor> descriptors;
  };

  static std::pair<Socket, Socket> connected();
  explicit Socket(Descriptor end) : end_(std::move(end)) {}

  int descriptor() const { return end_.get(); }
  /// False, with errno set, if it was not sent. At most three descriptors go with it.
  bool send(std::string bytes, std::span<const int> descriptors = {}, bool wait = true) const;
  /// Sends no more, but can still receive.
  void hang_up() const;

  /// Whether receiving would not wait, now or within so many seconds.
  bool ready(double seconds = 0) const;
  /// Nothing once the other end has hung up.
  std::optional<Message> receive() const;

  /// A message of words, each of which ends in a NUL.
  bool send_words(const Strings& words, std::span<const int> descriptors = {}) const;
  /// None once the other end has hung up.
  Strings receive_words() const;

 private:
  Descriptor end_;
};

}  // namespace howbig
