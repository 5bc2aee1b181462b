// Shows a search as it goes: a line for each probe and, on a terminal, a live one below them.
#pragma once

#include "app/context.hpp"
#include "cli/command.hpp"

namespace howbig {

class ProgressDisplay final : public Observer {
 public:
  /// Live if standard error is a terminal, unless `plain`.
  explicit ProgressDisplay(const Display& display, bool plain = false);
  ~ProgressDisplay() override { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void opened(const Record& record) override;
  void starting(const Record& record, const Decision& decision) override;
  void progressed(const Progress& progress) override;
  void finished(const Record& record) override;
  void noted(const std::string& text) override;
  void warned(const std::string& text) override;

 private:
  enum class Mode { silent, lines, live };

  void clear();

  Mode mode_ = Mode::lines;
  bool line_shown_ = false;
  std::string label_;
  Decision decision_;
  std::optional<double> time_limit_;
};

/// "1000..1500", "1000..", or empty.
std::string format_bracket(std::optional<Size> largest, std::optional<Size> over);
/// What a probe used: its time, its memory, and whatever else the budget limits.
Strings format_usage(const Probe& probe, const Amounts& budget);

}  // namespace howbig
