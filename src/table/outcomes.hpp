// The columns that say how a run ended. Every one of them counts.
#pragma once

#include "record/probe.hpp"
#include "table/query.hpp"
#include "table/sheet.hpp"

namespace howbig {

struct Witness {
  enum class Kind {
    status,       ///< An outcome, or an exit status.
    answer,       ///< An outcome, or what the run computed.
    exit_status,  ///< Perhaps with a signal, as in 0:9.
    flag,         ///< True or false, under a title such as timed_out.
    cap,          ///< A "timeout" of 1 in every row: a limit, unless the run used up the budget.
    error,        ///< Any text is a failure.
    remark,       ///< Prose, which may tell of one.
  };
  std::size_t column;
  Kind kind;
  bool given = false;  ///< By --column.
};

struct TableRun {
  const Row* row = nullptr;
  Probe probe{};                 ///< Not yet judged against the budget.
  bool stated = false;           ///< The row says in words how it ended.
  std::string numeric_status{};  ///< The title of a status that was taken for an exit status.
  Amounts short_bounds{};        ///< Cells such as >4GiB that stop short of their limit.
  bool said_running = false;     ///< Or pending, by a cell that tells of its outcome.

  bool is_running() const { return said_running && probe.outcome == Outcome::interrupted; }
  /// Keeps the outcome that says most: any failure over a pass, and a cause over a bare failure.
  /// `cell` is the text that it was read from, if any.
  void note(Outcome outcome, std::string_view cell = {});
};

/// These throw UserError where it is unclear whether a run failed.
std::optional<Witness> witness_at(const Sheet& sheet, std::size_t column, const TableQuery& query);
/// The run's measurements must have been read.
void hear(const Witness& witness, const Sheet& sheet, const Amounts& budget, TableRun& run);
/// Judges the runs of one series against the budget.
std::vector<Probe> judge_runs(std::vector<TableRun> runs, const Sheet& sheet, const Amounts& budget,
                              Strings& warnings);

/// The resource that an outcome says ran out, if it names one.
std::string exhausted_by(Outcome outcome, const Amounts& budget);

}  // namespace howbig
