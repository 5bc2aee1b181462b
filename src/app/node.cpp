#include "app/node.hpp"

#include "app/opening.hpp"
#include "base/clock.hpp"
#include "base/spawn.hpp"
#include "environment/detect.hpp"
#include "environment/seats.hpp"
#include "slurm/commands.hpp"

namespace howbig {
namespace {

// Slurm tells a task nothing when srun is killed outright, so howbig's silence has to.
class Pulse {
 public:
  void beat() { *this = {}; }

  /// Time for which this process was itself suspended does not count.
  bool is_silent() {
    constexpr double kBeatsMissed = 7;
    const double before = std::exchange(checked_at_, now());
    silence_ += std::min(checked_at_ - before, kHeartbeat);
    return silence_ > kBeatsMissed * kHeartbeat;
  }

  /// One that is only paused still has its record to itself, and adds nothing to it.
  bool is_dead(const fs::path& record) {
    if (!is_silent()) return false;
    const Stamp stamp = stamp_of(journal_path(record));
    if (!journal_) journal_ = stamp;
    return stamp != journal_ || !is_being_written(record);
  }

 private:
  double checked_at_ = now();
  double silence_ = 0;
  std::optional<Stamp> journal_;
};

class NodeService {
 public:
  NodeService(int input, int output, Context& context)
      : inbox_(input), output_(output), context_(context) {}

  void serve() {
    try {
      while (const auto message = await()) {
        if (std::holds_alternative<message::Dismissal>(*message)) return;
        if (const auto* welcome = std::get_if<message::Welcome>(&*message)) prepare(*welcome);
        if (const auto* job = std::get_if<message::Job>(&*message)) run(*job);
      }
    } catch (const UserError& error) {
      send(output_, message::Refusal{error.what(), host_});
      return;
    }
    // howbig is gone, and perhaps with it the salloc that would have ended this job.
    runner_.reset();
    if (owns_job_) cancel_own_job();
  }

 private:
  void listen() {
    while (auto message = inbox_.next()) {
      pulse_.beat();
      if (!std::holds_alternative<message::Heartbeat>(*message)) {
        unread_.push_back(std::move(*message));
      }
    }
  }

  std::optional<Message> await() {
    for (listen(); unread_.empty(); listen()) {
      if (inbox_.is_closed() || pulse_.is_silent()) return {};
      if (const auto signal = runner_ ? runner_->stop_request() : std::nullopt) {
        throw Stopped{*signal};
      }
      std::array<pollfd, 1> events{{{inbox_.descriptor(), POLLIN, 0}}};
      wait_for(events, kSecondsBetweenReports);
    }
    Message message = std::move(unread_.front());
    unread_.pop_front();
    return message;
  }

  void prepare(const message::Welcome& welcome) {
    owns_job_ = welcome.owns_job;
    order_ = parse_order(welcome.request);
    order_.workers.jobs = 1;
    work_out_shares(order_);
    inspection_ = inspect(order_);
    send(output_, message::Ready{inspection_.snapshot, order_.problem.budget,
                                 owns_job_ ? seconds_left_in_job() : std::nullopt, own_job()});
    pulse_.beat();
  }

  void run(const message::Job& job) {
    if (!runner_) {
      order_.problem.budget = job.budget;
      runner_ = context_.make_runner(order_, {seats_for(order_, inspection_.devices, {}), host_},
                                     job.folder);
    }
    Scalars conditions = current_conditions(allowed_cpus().front());
    runner_->start(job.assignment);
    double reported_at = now();
    Probe probe = runner_->wait_any([&](const Progress& progress) {
      listen();
      // Whatever comes now means that the probe is not wanted.
      if (!unread_.empty() || inbox_.is_closed() || pulse_.is_dead(job.folder)) {
        runner_->cancel(progress.index);
      }
      if (now() < reported_at + kSecondsBetweenReports) return;
      reported_at = now();
      offer(output_, progress);
    });
    if (const auto signal = runner_->stop_request()) throw Stopped{*signal};
    probe.environment = inspection_.snapshot.id;
    probe.conditions = std::move(conditions);
    send(output_, probe);
  }

  static constexpr double kSecondsBetweenReports = 0.5;

  Inbox inbox_;
  std::deque<Message> unread_;
  Pulse pulse_;
  int output_;
  Context& context_;
  std::string host_ = slurm_variable("SLURMD_NODENAME").value_or("node");
  bool owns_job_ = false;
  Order order_;
  Inspection inspection_;
  std::unique_ptr<Runner> runner_;
};

}  // namespace

void serve_as_node(int input, int output, Context& context) {
  NodeService(input, output, context).serve();
}

}  // namespace howbig
