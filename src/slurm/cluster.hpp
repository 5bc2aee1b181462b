// Runs an order's probes on Slurm's nodes, each on one of its own.
//
// A node serves probe after probe, since most take less time than a wait in the queue. It is given
// back when it has been idle for as long as it took to get, or has no time left for another.
#pragma once

#include <list>

#include "base/signals.hpp"
#include "order/order.hpp"
#include "slurm/node_link.hpp"

namespace howbig {

class Cluster final : public Runner {
 public:
  struct Voice {
    std::function<void(const std::string&)> note, warn;
  };

  /// Waits for a first node. Only nodes like the `reference`, or else like that one, are used.
  /// The `chosen` options of salloc go before those in the environment.
  /// Throws UserError if Slurm gives none, as may wait_any(), and Stopped.
  Cluster(Order order, StringMap chosen, std::optional<Snapshot> reference, Voice voice);
  ~Cluster() override;

  const Snapshot& first_snapshot() const { return snapshots_.front(); }
  /// With percentages taken of the first node.
  const Amounts& budget() const { return budget_; }
  /// Before the first probe.
  void work_for(fs::path folder, Amounts budget);

  void start(const Assignment& assignment) override { waiting_.push_back(assignment); }
  Probe wait_any(const Listener& listener) override;
  void cancel(int index) override;
  std::optional<int> stop_request() override { return signals_.stop(); }
  std::optional<Snapshot> environment(const std::string& id) const override;

 private:
  struct Node {
    enum class State { queued, idle, busy, cancelling, dismissed };
    Node(const Strings& command, const message::Welcome& welcome, std::string name)
        : link(command, welcome), name(std::move(name)) {}

    NodeLink link;
    std::string name;  // Once it is known.
    std::string job{};
    State state = State::queued;
    double since = now();  // In that state.
    double patience = 0;   // For being idle.
    double ends_at = HUGE_VAL;
    double silence = 0;  // Seconds since it last spoke, while it had a probe.
    bool has_worked = false;
    Probe so_far{};  // Of the latest probe.

    void become(State next);
  };

  void attend(const Listener& listener);
  void ask_for_nodes(std::size_t wanted);
  std::optional<Strings> command_for_another(std::string& name) const;
  void hear(Node& node, const Message& message, const Listener& listener);
  void admit(Node& node, const message::Ready& ready);
  void refuse_node(Node& node, const std::string& why);
  void employ(Node& node, const Listener& listener);
  void mourn(Node& node);
  void bear_silence(Node& node, double seconds);
  void interrupt(Probe probe, Rule rule, std::string why);
  void warn_once(const std::string& text);

  Order order_;
  StringMap chosen_;
  std::optional<Snapshot> reference_;
  Voice voice_;
  Signals signals_;
  Strings allocation_;  // The nodes of the job that howbig is in, if any.
  Strings options_;     // Otherwise, what each salloc asks for.
  fs::path folder_;
  Amounts budget_;

  std::list<Node> nodes_;
  std::deque<Assignment> waiting_;
  std::deque<Probe> ended_;
  std::vector<Probe> seen_;
  std::vector<Snapshot> snapshots_;
  Strings refused_;
  std::string trouble_;  // Why the latest node was not had.
  int failures_ = 0;     // To get one, in a row.
  double began_ = now();
  double retry_at_ = 0;
  std::set<std::string> warned_;
};

}  // namespace howbig
