// Shows a search as it goes: a line for each probe and, on a terminal, a live one below them.
#pragma once

#include "app/session.hpp"

namespace howbig {

class ProgressDisplay final : public Observer {
 public:
  enum class Mode { silent, lines, live };

  explicit ProgressDisplay(Mode mode) : mode_(mode) {}
  /// Live if standard error is a terminal.
  static Mode usual(bool quiet);
  ~ProgressDisplay() override { clear(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void opened(const Record& record) override;
  void starting(const Record& record, const Decision& decision) override;
  void progressed(const Progress& progress) override;
  void finished(const Record& record) override;

 private:
  void clear();

  Mode mode_;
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
