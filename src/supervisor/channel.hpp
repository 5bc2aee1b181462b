// The socket between howbig and one supervisor: tasks go down it, and measurements come back.
#pragma once

#include "supervisor/protocol.hpp"

namespace howbig {

class Channel {
 public:
  struct Delivery {
    Task task;
    std::vector<Descriptor> descriptors;  ///< Those that its launch names.
  };

  static std::pair<Channel, Channel> connected();
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }
  /// False, with errno set, if it was not sent. The launch's descriptors go with it.
  bool send(const Task& task) const;
  /// One that is still `running` never waits for room.
  bool send(const Measurement& measurement) const;
  /// Sends no more, but can still receive.
  void hang_up() const;

  /// Whether receiving would not wait.
  bool ready() const;
  /// Nothing once the other end has hung up.
  std::optional<Delivery> receive_task() const;
  std::optional<Measurement> receive_measurement() const;

 private:
  Descriptor socket_;
};

}  // namespace howbig
