// Messages between howbig and its supervisor, with descriptors attached.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"

namespace howbig {

class Channel {
 public:
  struct Message {
    Json body;
    std::vector<Descriptor> descriptors;
  };

  static std::pair<Channel, Channel> connected();
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }
  /// False, with errno set, if it was not sent. A `dispensable` message never waits for room.
  bool send(const Json& body, const std::vector<int>& descriptors = {},
            bool dispensable = false) const;
  /// Nothing once the other end is closed.
  std::optional<Message> receive() const;

 private:
  Descriptor socket_;
};

}  // namespace howbig
