// The planner: given a budget and the trials so far, which size to run next, or the verdict.
// It reads no clock, file or process, so the same trials always give the same answer.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace howbig {

using Size = std::int64_t;
inline constexpr Size kLargestSize = std::numeric_limits<Size>::max();

/// The sizes that a search may run. The factories throw std::invalid_argument if there are none.
class Sizes {
 public:
  static Sizes range(Size min = 1, std::optional<Size> max = {}, Size multiple_of = 1);
  static Sizes powers(Size base, Size min = 1, std::optional<Size> max = {});
  static Sizes list(std::vector<Size> sizes);

  Size first() const { return first_; }
  Size last() const { return last_; }
  /// Whether last() is the user's choice, rather than the end of the integers.
  bool capped() const { return capped_; }
  /// The nearest allowed size downwards, or first() if there is none.
  Size round_down(Size n) const;
  /// The nearest allowed size upwards, or last() if there is none.
  Size round_up(Size n) const;
  /// The next allowed size above n, or last() if there is none.
  Size after(Size n) const { return n >= last_ ? last_ : round_up(n + 1); }
  bool contains(Size n) const { return round_down(n) == n; }

 private:
  Size first_ = 1;
  Size last_ = kLargestSize;
  Size stride_ = 1;
  bool capped_ = false;
  std::vector<Size> listed_;
};

/// The resources that howbig measures itself: in seconds, seconds, bytes and bytes.
namespace resource {
inline constexpr const char* kTime = "time";
inline constexpr const char* kCpu = "cpu";
inline constexpr const char* kMemory = "memory";
inline constexpr const char* kGpuMemory = "gpu_memory";
}  // namespace resource

/// Amounts by resource: one of those, or any name of your own.
using Amounts = std::map<std::string, double, std::less<>>;

/// Whether a resource is a duration, and so differs between two runs of one size: "cpu", or a
/// name with "time" or "seconds" in it, or one that ends in "_ms", "_us" or "_ns".
bool is_duration(std::string_view resource);

enum class Fit { fits, over, failed };

/// One run at one size.
struct Trial {
  Size n = 0;
  Fit fit = Fit::fits;
  Amounts used{};
  std::string limited_by{};  ///< For an overrun: the resource that ran out, if known.
  bool completed = false;    ///< For an overrun: it ran to its end, so `used` is its whole cost.
  double setup_seconds = 0;  ///< Machine time spent on it outside the budget.
  bool crowded = false;      ///< Its outcome may be the doing of runs beside it.
};

enum class Strategy { automatic, step, bisect };

struct Problem {
  Amounts budget{};
  Sizes sizes{};
  double tolerance = 0.01;
  int runs = 1;  ///< Odd. The proof's two sizes are decided by a majority of this many runs.
  Strategy strategy = Strategy::automatic;
  std::optional<Size> start{};  ///< A guess at the bound, right or wrong.
  /// Trials from elsewhere, whose curve this program's may resemble. They prove nothing.
  std::vector<Trial> hints{};
  bool same_program = false;  ///< The hints are of this command, so their sizes are safe to run.
  /// The cost is random, and each trial is a fresh instance. The size that fits with this chance
  /// is estimated, until its interval is within the tolerance. Runs, strategy and hints play no
  /// part.
  std::optional<double> chance{};
};

enum class Status { searching, found, max, none, failed, unfinished, estimated };

/// A run that has not ended.
struct Running {
  Size n = 0;
  double seconds = 0;  ///< So far.
};

/// Those who run the sizes, side by side.
struct Team {
  int workers = 1;
  std::vector<Running> running{};
  bool shares_machine = false;  ///< Their runs may slow each other.
};

/// A size that should be running. Its members are as in a Decision.
struct Errand {
  Size n = 0;
  std::string reason{};
  Amounts predicted{};
  bool routine = false;
};

/// Where the bound probably lies, with a 90% interval. It is not a proof.
struct Forecast {
  Size estimate = 0;
  Size low = 0;
  Size high = 0;
  std::string limited_by{};
};

/// How the warning of a collapse in cost begins. The size follows.
inline constexpr std::string_view kCollapseWarning = "cost collapses at size ";

struct Decision {
  Status status = Status::searching;
  std::optional<Size> next{};       ///< While searching: the size to run.
  std::string reason{};             ///< Why that size, or why the search is unfinished.
  Amounts predicted{};              ///< What that run is expected to use.
  std::optional<Size> largest{};    ///< The largest size that ran and fitted.
  std::optional<Size> over{};       ///< The smallest size above it that went over budget.
  std::optional<Size> failed_at{};  ///< For Status::failed: the size from which the target breaks.
  std::string limited_by{};
  std::vector<std::string> warnings{};
  bool routine = false;  ///< The reason is the search's usual business, and not worth showing.
  /// Everything that should be running now, with `next` first. Any other run is to be cancelled.
  /// A size is there twice only if a majority needs that.
  std::vector<Errand> run{};
  bool alone = false;                  ///< `next` must have the machine to itself.
  std::optional<Forecast> estimate{};  ///< With a chance, as soon as there is one.
};

/// Throws std::invalid_argument for a problem that makes no sense.
Decision decide(const Problem& problem, const std::vector<Trial>& trials);
/// As that, for the shortest wait. Ask again whenever a run ends.
Decision decide(const Problem& problem, const std::vector<Trial>& trials, const Team& team);

/// How each size stands once its runs are counted, by the rule that decide() uses.
std::map<Size, Fit> verdicts(const std::vector<Trial>& trials, int runs = 1,
                             const Amounts& budget = {});

/// Whether no size costs clearly less than a smaller one, or fits where a smaller one did not.
bool cost_only_rises(const Amounts& budget, const std::vector<Trial>& trials);

/// decide() for a loop: ask, run that size, tell, until ask() gives nothing.
class Search {
 public:
  explicit Search(Problem problem) : problem_(std::move(problem)) {}
  std::optional<Size> ask() const { return decision().next; }
  void tell(Trial trial) { trials_.push_back(std::move(trial)); }
  Decision decision() const { return decide(problem_, trials_); }
  const std::vector<Trial>& trials() const { return trials_; }

 private:
  Problem problem_;
  std::vector<Trial> trials_;
};

/// cost = start_up + scale * n^rate, or start_up + scale * rate^n.
struct Growth {
  enum class Law { linear, polynomial, exponential };
  Law law = Law::linear;
  double start_up = 0;
  double scale = 0;
  double rate = 0;
  double rate_error = 0;  ///< Half the width of the rate's 90% interval.

  double at(double n) const;
  std::string law_name() const;
  std::string formula() const;  ///< "n^3.0" or "2.1^n"
  std::string margin() const;   ///< The error, rounded up to the formula's last digit: "0.2"
};

/// The law that a resource follows, or nothing if the trials do not single one out.
std::optional<Growth> fit_growth(const std::vector<Trial>& trials, std::string_view resource);

/// What a run would probably use, with a 90% interval.
struct Prediction {
  double estimate = 0;
  double low = 0;
  double high = 0;
};

/// For time and for each resource of the budget, if it has been seen to grow.
std::map<std::string, Prediction> predict(const Problem& problem, const std::vector<Trial>& trials,
                                          Size n);

/// Nothing if the trials show too little growth to tell.
std::optional<Forecast> forecast(const Problem& problem, const std::vector<Trial>& trials);

/// The size that best informs a forecast within `seconds_left`; no `next` if none is worth running.
Decision scout(const Problem& problem, const std::vector<Trial>& trials, double seconds_left);

}  // namespace howbig
