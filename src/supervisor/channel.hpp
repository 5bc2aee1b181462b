// The socket between howbig and one supervisor: tasks go down it, and measurements come back.
#pragma once

#include "base/socket.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

class Channel : private Socket {
 public:
  struct Delivery {
    Task task;
    std::vector<Descriptor> descriptors;  ///< Those that its launch names.
  };

  explicit Channel(Socket socket) : Socket(std::move(socket)) {}
  using Socket::descriptor, Socket::hang_up, Socket::ready;

  /// False, with errno set, if it was not sent. The launch's descriptors go with it.
  bool send(const Task& task) const;
  /// One that is still `running` never waits for room.
  bool send(const Measurement& measurement) const;
  /// Nothing once the other end has hung up.
  std::optional<Delivery> receive_task() const;
  std::optional<Measurement> receive_measurement() const;
};

}  // namespace howbig
