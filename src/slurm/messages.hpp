// What howbig and its nodes say to each other, through srun: a line of JSON each time.
#pragma once

#include <deque>
#include <variant>

#include "probe/runner.hpp"
#include "record/request.hpp"

namespace howbig {

/// Given this, the executable must call serve_as_node().
inline constexpr std::string_view kNodeArgument = "--node";
/// howbig shows that it is alive at least this often, in seconds.
inline constexpr double kHeartbeat = 2;

namespace message {

struct Welcome {
  Request request{};
  bool owns_job = false;  ///< The Slurm job is only for this node's probes.
};
struct Job {
  Assignment assignment{};
  std::string folder{};
  Amounts budget{};
};
struct Cancel {};
struct Heartbeat {};
struct Dismissal {};

struct Ready {
  Snapshot snapshot{};
  Amounts budget{};  ///< With percentages taken of that node.
  std::optional<double> seconds_left{};
  std::string job{};
};
struct Refusal {
  std::string text{};
  std::string node{};
};

}  // namespace message

/// The first five go to a node, and the rest come back.
using Message = std::variant<message::Welcome, message::Job, message::Cancel, message::Heartbeat,
                             message::Dismissal, message::Ready, message::Refusal, Progress, Probe>;

std::string line_of(const Message& message);
/// If the other end has gone, that shows in what it sends.
void send(int descriptor, const Message& message);
/// Sends only if that would not wait.
void offer(int descriptor, const Message& message);

/// Reads without ever waiting. A line that is no message, as from a site's prolog, is passed over.
class Inbox {
 public:
  explicit Inbox(int descriptor) : descriptor_(descriptor) {}

  int descriptor() const { return descriptor_; }
  bool has_next();
  std::optional<Message> next();
  bool is_closed() const { return closed_; }

 private:
  int descriptor_;
  bool closed_ = false;
  std::string unfinished_;
  std::deque<Message> messages_;
};

/// Appends what the descriptor has ready. False at the end of the file.
bool read_ready(int descriptor, std::string& text);

}  // namespace howbig
