#include "slurm/cluster.hpp"

#include <unistd.h>

#include <algorithm>

#include "environment/continuity.hpp"
#include "order/secrets.hpp"
#include "slurm/commands.hpp"
#include "slurm/needs.hpp"

namespace howbig {
namespace {

constexpr double kRunsOnANode = 4;  // Longer jobs wait longer in the queue.
constexpr double kLeastIdle = 30;
constexpr double kLongestIdle = 600;
constexpr double kLeastSilence = 10;  // Before Slurm is asked what has become of a node.
constexpr int kMostFailures = 3;
constexpr std::size_t kMostRefused = 16;

Strings options_for(const Order& order, const StringMap& chosen) {
  StringMap options = slurm_options(needs_of(order, kRunsOnANode), chosen, allowed_seconds(chosen));
  // srun would keep the probe to so many CPUs.
  options["mincpus"] = options.extract("cpus-per-task").mapped();
  return as_arguments(options);
}

}  // namespace

void Cluster::Node::become(State next) {
  if (next == State::dismissed) link.dismiss();
  state = next;
  since = now();
}

Cluster::Cluster(Order order, StringMap chosen, std::optional<Snapshot> reference, Voice voice)
    : order_(std::move(order)),
      chosen_(std::move(chosen)),
      reference_(std::move(reference)),
      voice_(std::move(voice)) {
  chosen_.merge(options_in_environment());
  if (!find_program("salloc") || !find_program("srun")) {
    refuse_option("slurm", "it needs salloc and srun on the PATH");
  }
  auto wanted = static_cast<std::size_t>(order_.workers.jobs);
  if (is_in_slurm_job()) {
    allocation_ = nodes_of_job();
    if (allocation_.size() < wanted) {
      refuse_option("jobs",
                    "each probe needs a node of its own, and this job has {}; ask Slurm for "
                    "--nodes={}, or leave out --slurm to share one",
                    allocation_.size(), wanted);
    }
  } else {
    options_ = options_for(order_, chosen_);
    voice_.note("Waiting for a node from Slurm");
  }
  ask_for_nodes(wanted);
  while (snapshots_.empty()) {
    if (const auto signal = stop_request()) throw Stopped{*signal};
    attend({});
  }
}

Cluster::~Cluster() {
  for (Node& node : nodes_) node.link.dismiss();  // All at once.
  nodes_.clear();
  if (!folder_.empty()) ::rmdir((folder_ / "scratch").c_str());
}

void Cluster::work_for(fs::path folder, Amounts budget) {
  folder_ = std::move(folder);
  budget_ = std::move(budget);
}

std::optional<Snapshot> Cluster::environment(const std::string& id) const {
  const auto found = std::ranges::find(snapshots_, id, &Snapshot::id);
  return found != snapshots_.end() ? std::optional(*found) : std::nullopt;
}

void Cluster::warn_once(const std::string& text) {
  if (warned_.insert(text).second) voice_.warn(text);
}

void Cluster::interrupt(Probe probe, Rule rule, std::string why) {
  probe.interrupt(rule, std::move(why));
  ended_.push_back(std::move(probe));
}

// It does not wait for the node's answer, which a suspended one would not give.
void Cluster::cancel(int index) {
  const std::string why =
      stop_request() ? "howbig received " + signal_name(*stop_request()) : "it was cancelled";
  if (const auto found = std::ranges::find(waiting_, index, &Assignment::index);
      found != waiting_.end()) {
    interrupt({.index = index, .n = found->n}, Rule::cancelled, why);
    waiting_.erase(found);
  }
  for (Node& node : nodes_) {
    if (node.state != Node::State::busy || node.so_far.index != index) continue;
    node.so_far.seconds = now() - node.since - node.so_far.prepare_seconds.value_or(0);
    node.link.tell(message::Cancel{});
    node.become(Node::State::cancelling);
    interrupt(node.so_far, Rule::cancelled, why);
  }
}

Probe Cluster::wait_any(const Listener& listener) {
  while (ended_.empty()) {
    if (!stop_request()) {
      attend(listener);
      continue;
    }
    while (!waiting_.empty()) cancel(waiting_.front().index);
    for (const Node& node : nodes_) cancel(node.so_far.index);
  }
  Probe probe = std::move(ended_.front());
  ended_.pop_front();
  return probe;
}

void Cluster::attend(const Listener& listener) {
  for (Node& node : nodes_) {
    if (node.state == Node::State::idle) employ(node, listener);
  }
  const auto busy =
      static_cast<std::size_t>(std::ranges::count(nodes_, Node::State::busy, &Node::state));
  ask_for_nodes(std::max<std::size_t>(busy + waiting_.size(), 1));

  std::vector<pollfd> events{{signals_.descriptor(), POLLIN, 0}};
  for (const Node& node : nodes_) node.link.add_events(events);
  constexpr double kLongestWait = 0.5;
  const double before = now();
  wait_for(events, kLongestWait);
  // Time for which howbig itself was suspended is nobody's silence.
  const double waited = std::min(now() - before, kLongestWait);
  for (auto node = nodes_.begin(); node != nodes_.end();) {
    while (const auto message = node->link.next()) hear(*node, *message, listener);
    bear_silence(*node, waited);
    if (node->link.is_over()) {
      mourn(*node);
      node = nodes_.erase(node);
    } else {
      ++node;
    }
  }
}

// Nothing if the allocation has no other node.
std::optional<Strings> Cluster::command_for_another(std::string& name) const {
  if (allocation_.empty()) {
    Strings options = options_;
    if (!refused_.empty()) options.push_back("--exclude=" + join(refused_, ","));
    return node_command("", options);
  }
  const auto free = std::ranges::find_if(allocation_, [&](const std::string& node) {
    return !std::ranges::contains(refused_, node) &&
           !std::ranges::contains(nodes_, node, &Node::name);
  });
  if (free == allocation_.end()) return {};
  name = *free;
  return node_command(name);
}

void Cluster::ask_for_nodes(std::size_t wanted) {
  const auto is_kept = [](const Node& node) { return node.state != Node::State::dismissed; };
  auto kept = static_cast<std::size_t>(std::ranges::count_if(nodes_, is_kept));
  for (; kept < wanted && now() >= retry_at_ && failures_ < kMostFailures &&
         refused_.size() < kMostRefused;
       ++kept) {
    std::string name;
    const auto command = command_for_another(name);
    if (!command) break;
    nodes_.emplace_back(*command, message::Welcome{order_.request, allocation_.empty()}, name);
  }
  if (nodes_.empty() && now() >= retry_at_) {
    refuse("Slurm gives no node that this search can use: {}", trouble_);
  }
}

void Cluster::employ(Node& node, const Listener& listener) {
  if (waiting_.empty()) {
    if (allocation_.empty() && now() > node.since + node.patience) {
      node.become(Node::State::dismissed);
    }
    return;
  }
  const bool is_fresh = !node.has_worked && now() < node.since + 1;
  if (!is_fresh && now() + longest_probe(order_, seen_) > node.ends_at) {
    node.become(Node::State::dismissed);
    return;
  }
  const Assignment assignment = waiting_.front();
  waiting_.pop_front();
  node.link.tell(message::Job{assignment, folder_, budget_});
  node.become(Node::State::busy);
  node.has_worked = true;
  node.so_far = {
      .index = assignment.index, .n = assignment.n, .environment = node.so_far.environment};
  listener({.index = assignment.index, .preparing = order_.prepare.has_value(), .node = node.name});
}

void Cluster::hear(Node& node, const Message& message, const Listener& listener) {
  node.silence = 0;
  if (node.state == Node::State::dismissed) return;
  if (const auto* ready = std::get_if<message::Ready>(&message)) admit(node, *ready);
  if (const auto* refusal = std::get_if<message::Refusal>(&message)) {
    // What the first node finds wrong, or any with a probe, is the order's fault and not the
    // node's.
    if (snapshots_.empty() || node.has_worked) refuse("on {}: {}", refusal->node, refusal->text);
    node.name = refusal->node;
    refuse_node(node, refusal->text);
  }
  if (const auto* heard = std::get_if<Progress>(&message);
      heard != nullptr && node.state == Node::State::busy) {
    (heard->preparing ? node.so_far.prepare_seconds : node.so_far.seconds) = heard->seconds;
    listener({heard->index, heard->preparing, heard->seconds, heard->bytes, node.name});
  }
  if (const auto* probe = std::get_if<Probe>(&message)) {
    if (node.state == Node::State::busy) ended_.push_back(seen_.emplace_back(*probe));
    node.become(Node::State::idle);
  }
}

void Cluster::admit(Node& node, const message::Ready& ready) {
  const Snapshot& snapshot = ready.snapshot;
  node.name = snapshot.text("host.name").value_or(node.name);
  if (!reference_) reference_ = snapshot;
  if (const auto why = unlikeness(*reference_, snapshot)) return refuse_node(node, *why);
  if (!snapshots_.empty() && !order_.prepare &&
      snapshot.text(fact::kExecutable) != first_snapshot().text(fact::kExecutable)) {
    return refuse_node(node, "it has another build of the target");
  }
  if (snapshots_.empty()) budget_ = ready.budget;
  snapshots_.push_back(snapshot);
  failures_ = 0;
  node.job = ready.job;
  node.so_far.environment = snapshot.id;
  node.patience = std::clamp(now() - node.since, kLeastIdle, kLongestIdle);
  node.ends_at = now() + ready.seconds_left.value_or(HUGE_VAL);
  node.become(Node::State::idle);
}

void Cluster::refuse_node(Node& node, const std::string& why) {
  trouble_ = fmt::format("node {} is not used: {}", node.name, why);
  warn_once(trouble_);
  refused_.push_back(node.name);
  node.become(Node::State::dismissed);
}

// Slurm says nothing when it suspends a job, which may be for hours.
void Cluster::bear_silence(Node& node, double seconds) {
  // In howbig's own job, there is no other node to be had.
  if (!allocation_.empty() ||
      (node.state != Node::State::busy && node.state != Node::State::cancelling)) {
    return;
  }
  node.silence += seconds;
  if (node.silence < std::max(pause_after(now() - node.since), kLeastSilence)) return;
  node.silence = 0;
  if (!cancel_if_suspended(node.job, chosen_)) return;
  if (node.state == Node::State::busy) {
    interrupt(node.so_far, Rule::lost, fmt::format("lost on {}: its job was suspended", node.name));
  }
  node.become(Node::State::dismissed);
}

void Cluster::mourn(Node& node) {
  const std::string complaint = redact(node.link.complaint());
  if (node.state == Node::State::busy) {
    interrupt(node.so_far, Rule::lost,
              fmt::format("lost on {}: {}", node.name,
                          complaint.empty() ? "its job was ended" : complaint));
  }
  if (node.state != Node::State::queued || stop_request()) return;
  if (is_passing_trouble(complaint)) {
    warn_once("Slurm takes no further job for now, so howbig will ask again: " + complaint);
    retry_at_ = now() + pause_after(now() - began_);
  } else if (!allocation_.empty()) {
    refuse_node(node, complaint);
  } else {
    if (refused_.empty()) trouble_ = complaint;
    ++failures_;
  }
}

}  // namespace howbig
