// Shows a search as it goes: a line for each probe and, on a terminal, a live one below them for
// each that runs.
#pragma once

#include "app/context.hpp"
#include "base/json.hpp"
#include "cli/command.hpp"

namespace howbig {

/// "n=8 h=0.125", or its file.
std::string subject_text(const Probe& probe);

class ProgressDisplay final : public Observer {
 public:
  /// Live if standard error is a terminal, unless `plain`.
  explicit ProgressDisplay(const Display& display, bool plain = false);
  ~ProgressDisplay() override { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void opened(const Record& record) override;
  void starting(const Record& record, const Errand& errand) override;
  void progressed(const Progress& progress) override;
  void finished(const Record& record) override;
  void noted(const std::string& text) override;
  void warned(const std::string& text) override;

 private:
  enum class Mode { silent, lines, live };

  struct Line {
    std::string label;
    Errand errand;
    Progress progress;
    bool is_waiting;
  };

  std::string text_of(const Line& line) const;
  void draw();
  void clear();

  Mode mode_ = Mode::lines;
  std::map<int, Line> lines_;  // By the probe's index.
  std::size_t lines_shown_ = 0;
  std::string bracket_;
  std::optional<double> time_limit_;
};

/// The index, size, host and start of each probe that has not ended.
Json in_flight_json(const Record& record);
/// What a probe used: its time, its memory, and whatever else the budget limits.
Strings format_usage(const Probe& probe, const Amounts& budget);

}  // namespace howbig
