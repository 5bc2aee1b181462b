// One srun, and through it the howbig that it starts on a node.
#pragma once

#include "base/clock.hpp"
#include "base/files.hpp"
#include "slurm/messages.hpp"

namespace howbig {

/// For the node of that name in the job that howbig is in. Without a name, for one that salloc gets
/// with those options.
Strings node_command(const std::string& name, const Strings& allocation = {});

class NodeLink {
 public:
  NodeLink(const Strings& command, const message::Welcome& welcome);
  /// Gives the node back, and waits a while for Slurm to take it.
  ~NodeLink();
  NodeLink(const NodeLink&) = delete;
  NodeLink& operator=(const NodeLink&) = delete;

  void add_events(std::vector<pollfd>& events) const;
  void tell(const Message& message) const { send(down_.write.get(), message); }
  /// To be called often, as it also keeps up the heartbeat.
  std::optional<Message> next();
  /// Starts to give the node back, or to leave the queue.
  void dismiss();

  /// Whether srun has ended, and all that it said has been taken.
  bool is_over();
  /// The last of what srun itself had to say.
  std::string complaint() const;

 private:
  Pipe down_;
  Pipe up_;
  Pipe errors_;
  Inbox inbox_{up_.read.get()};
  std::string farewell_ = line_of(message::Dismissal{});  // Ready for a destructor to send.
  std::string said_;
  pid_t pid_ = 0;  // Until it has ended.
  bool answered_ = false;
  double beat_at_ = 0;
  double dismissed_at_ = 0;
};

}  // namespace howbig
