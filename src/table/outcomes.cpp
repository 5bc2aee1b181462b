#include "table/outcomes.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/series.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

constexpr int kStatusOfTimeoutCommand = 124;
constexpr int kSatisfiable = 10;
constexpr int kUnsatisfiable = 20;
constexpr double kShortOfBudget = 0.9;

using Kind = Witness::Kind;

bool gave_up(std::string_view cell) { return matches_any({"unknown*", "indet*"}, lower(cell)); }
bool is_ending(std::string_view cell) { return outcome_in(cell) || gave_up(cell); }
// pandas writes 1.0 in a column that has gaps.
std::optional<bool> flag_in(std::string_view cell) {
  return truth_in(cell.substr(0, cell.ends_with(".0") ? cell.size() - 2 : cell.npos));
}
bool is_truth(std::string_view cell) { return flag_in(cell).has_value(); }
bool is_no_error(std::string_view cell) {
  return is_blank(cell) || flag_in(cell) == false || outcome_in(cell) == Outcome::ok;
}

// The failure that prose tells of, up to a word that denies it or puts it in another run.
std::optional<Outcome> failure_in(std::string_view prose) {
  std::string text = " ";
  for (const std::string& word : words_of(prose)) {
    if (matches_any({"no", "not", "without", "after", "near*", "almost", "previous*"}, word)) break;
    text += word + " ";
  }
  if (matches_any({"* oom*", "* out of *memory*", "* mem* error *", "* bad alloc*", "* memout *",
                   "* mem* limit *"},
                  text)) {
    return Outcome::memout;
  }
  if (matches_any({"* time*out *", "* time limit *", "* dnf *"}, text)) return Outcome::timeout;
  if (text.contains(" cancel")) return Outcome::interrupted;
  const bool failed = matches_any({"* killed *", "* crash*", "* seg*fault*", "* abort*", "* fail*",
                                   "* died *", "* exception *", "* error "},
                                  text);
  return failed ? std::optional(Outcome::failed) : std::nullopt;
}

// 0, 0.0, Slurm's status and signal 0:0, or the statuses of hyperfine's runs.
void hear_exit_status(std::string_view cell, TableRun& run) {
  constexpr double kMostStatus = 255;
  const auto parts = split(cell == "10 20" ? "10" : cell, ":, ");
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto status = to_number(parts[i]);
    if (!status) refuse("'{}' is not an exit status", cell);
    if (*status < 0 || *status > kMostStatus || (i > 0 && *status != 0)) {
      run.note(Outcome::failed);
    } else if (run.probe.exit_code.value_or(0) == 0) {
      run.probe.exit_code = static_cast<int>(*status);
    }
  }
}

// What the title says that the column is, if its cells agree.
std::optional<Kind> kind_by_title(const Sheet& sheet, std::size_t column) {
  const std::string& title = sheet.title(column);
  const std::string words = " " + join(words_of(title), " ");
  if (matches_any({"* exit", "* exit*code*", "* exit*status", "* exitval*", "* exit val*",
                   "* ret*code", "* rc"},
                  words)) {
    return Kind::exit_status;
  }
  const auto meaning = outcome_in(title);
  const bool error = has_word(title, {"error", "errors", "err", "exception"});
  // An "error" of 0 or 1 may be a measurement, "sat" is an answer either way, and "pass" may count.
  if (meaning && sheet.wholly(column, is_truth) && !(error && sheet.any(column, has_digit)) &&
      !has_word(title, {"sat", "unsat", "satisfiable", "optimal", "infeasible", "pass"})) {
    const bool ones =
        !sheet.any(column, [](std::string_view cell) { return to_number(cell) != 1; });
    return ones && has_word(title, {"timeout", "limit", "timelimit", "memlimit"}) ? Kind::cap
                                                                                  : Kind::flag;
  }
  if (words == " status" || words == " outcome") return Kind::status;
  if (sheet.any(column, is_ending) && !could_measure(title)) {
    if (has_word(title, {"status", "outcome"})) return Kind::status;
    if (has_word(title, {"result", "answer", "verdict", "state"})) return Kind::answer;
  }
  const bool signal = words.ends_with(" signal") &&
                      matches_any({"*exit*", "*code*"}, lower(join(sheet.header.cells, " ")));
  const bool errors = error && (words == " error" || sheet.any(column, is_no_error));
  if (signal || (errors && !sheet.mostly(column, is_quantity))) return Kind::error;
  if (error || has_word(title, {"note", "notes", "comment", "comments", "remark", "remarks",
                                "message", "reason", "stderr", "log"})) {
    return Kind::remark;
  }
  return {};
}

bool is_solver_answer(std::optional<int> code) {
  const int status = code.value_or(0);
  return status == kSatisfiable || status == kUnsatisfiable;
}

// A SAT solver exits with 10 or 20 when it has an answer, and with 0 when it gives up. The
// smallest size shows whether the program is one.
void judge_exit_statuses(std::vector<TableRun>& runs) {
  const auto smallest = std::ranges::min_element(runs, [](auto& a, auto& b) {
    return std::pair(!a.probe.exit_code, a.probe.n) < std::pair(!b.probe.exit_code, b.probe.n);
  });
  const bool solver = smallest != runs.end() && is_solver_answer(smallest->probe.exit_code);
  for (TableRun& run : runs) {
    const auto status = run.probe.exit_code;
    if (!status || (solver ? is_solver_answer(status) : status == 0)) continue;
    if (&run == &*smallest && !run.numeric_status.empty()) {
      refuse(
          "the smallest size has {} under '{}', which may be a pass; write ok or failed, or title "
          "the column 'exit code' or 'success'",
          *status, run.numeric_status);
    }
    run.note(status == kStatusOfTimeoutCommand ? Outcome::timeout : Outcome::failed);
  }
}

// Returns a resource of the budget that the run does not give, if there is one.
std::string judge_run(TableRun& run, const Sheet& sheet, const Amounts& budget, Strings& warnings) {
  Probe& probe = run.probe;
  const Amounts used = probe.used();
  probe.completed = probe.outcome == Outcome::ok;
  probe.limited_by = exhausted_by(probe.outcome, budget);
  // A run that met a lower limit than the budget's counts only if it overran another resource.
  const bool was_cut_short = run.short_bounds.contains(probe.limited_by) ||
                             (!run.short_bounds.empty() && probe.outcome == Outcome::failed);
  if (was_cut_short) {
    probe.outcome = Outcome::over;
    probe.limited_by.clear();
  }
  std::string unmeasured;
  for (const auto& [resource, limit] : budget) {
    const auto amount = used.find(resource);
    if (amount == used.end()) {
      unmeasured = resource;
    } else if (amount->second > limit &&
               (probe.outcome == Outcome::ok || probe.outcome == Outcome::over)) {
      probe.outcome = overrun_of(resource);
      probe.limited_by = resource;
    } else if (resource == probe.limited_by && is_duration(resource) && amount->second > 0 &&
               amount->second < kShortOfBudget * limit) {
      warnings.push_back(
          fmt::format("{}: size {} was stopped after {}, short of the budget, so it proves nothing",
                      sheet.place(*run.row), probe.n, format_duration(amount->second)));
      probe.outcome = Outcome::interrupted;
    }
  }
  if (was_cut_short && probe.limited_by.empty()) {
    const auto& [resource, amount] = *run.short_bounds.begin();
    warnings.push_back(fmt::format(
        "{}: size {} needs more than {}, which may be within the budget, so it proves nothing",
        sheet.place(*run.row), probe.n, format_amount(resource, amount)));
    probe.outcome = Outcome::interrupted;
  }
  return unmeasured;
}

}  // namespace

void TableRun::note(Outcome outcome, std::string_view cell) {
  const bool vague = probe.outcome == Outcome::failed && outcome != Outcome::ok;
  if (probe.outcome == Outcome::ok || vague) probe.outcome = outcome;
  stated = true;
  said_running |= matches_any({"running*", "pending*"}, lower(trim(cell)));
}

std::optional<Witness> witness_at(const Sheet& sheet, std::size_t column, const TableQuery& query) {
  const std::string& title = sheet.title(column);
  const auto given = query.titles.find(kOutcomeRole);
  const auto kind = kind_by_title(sheet, column);
  if (given != query.titles.end() && sheet.find(given->second) == column) {
    return Witness{column, kind == Kind::cap ? Kind::flag : kind.value_or(Kind::status), true};
  }
  const bool pooled = std::ranges::any_of(query.wanted, [&](const auto& wanted) {
    return sheet.find(wanted.first) == column && wanted.second.front() == kAnyValue;
  });
  const bool overruled =
      given != query.titles.end() && (!kind || kind == Kind::status || kind == Kind::answer);
  if (overruled || (pooled && (!kind || kind == Kind::remark)) ||
      has_word(title, {"expected", "expect", "truth", "label", "reference"})) {
    return {};
  }
  if (kind) return Witness{column, *kind};
  if (purpose_of(title) == Purpose::program || could_measure(title) ||
      !sheet.wholly(column, is_ending) || sheet.wholly(column, gave_up)) {
    return {};
  }
  // A test of something else passes and fails too.
  if (sheet.any(column, [](std::string_view cell) { return lower(cell) == "fail"; })) {
    refuse("'{}' may say how the runs ended; give {} if it does, or else {}", title,
           column_option(kOutcomeRole, title), where_option(title, kAnyValue));
  }
  return Witness{column, Kind::status};
}

void hear(const Witness& witness, const Sheet& sheet, const Amounts& budget, TableRun& run) {
  const std::string& title = sheet.title(witness.column);
  const std::string_view cell = run.row->at(witness.column);
  if (is_blank(cell)) return;
  const auto limit = budget.find(resource::kTime);
  const bool used_up = limit != budget.end() && run.probe.seconds >= limit->second;
  const Outcome unfinished = used_up ? Outcome::timeout : Outcome::failed;
  const auto told = outcome_in(cell) ? outcome_in(cell) : failure_in(cell);
  const Kind kind = witness.kind;
  if (kind == Kind::flag || kind == Kind::cap) {
    const Outcome meaning = outcome_in(title).value_or(Outcome::failed);
    if (flag_in(cell) == true && (kind == Kind::flag || used_up)) run.note(meaning);
    if (flag_in(cell) == false && meaning == Outcome::ok) run.note(unfinished);
  } else if (kind == Kind::error) {
    if (!is_no_error(cell)) run.note(told.value_or(Outcome::failed), cell);
  } else if (kind == Kind::remark) {
    if (told > Outcome::ok) run.note(told.value_or(Outcome::failed), cell);
  } else if (told || gave_up(cell)) {
    run.note(told.value_or(unfinished), cell);
  } else if (kind == Kind::exit_status || (kind == Kind::status && to_number(cell))) {
    if (kind == Kind::status) run.numeric_status = title;
    within(title, [&] { hear_exit_status(cell, run); });
  } else if (kind == Kind::status || (!has_digit(cell) && !is_truth(cell))) {
    refuse("'{}' under '{}' is not an outcome; write ok, timeout, memout or failed, or give {}",
           cell, title, column_option(kOutcomeRole, "TITLE"));
  }
}

std::string exhausted_by(Outcome outcome, const Amounts& budget) {
  const auto either = [&](const char* usual, const char* other) {
    return budget.contains(other) && !budget.contains(usual) ? other : usual;
  };
  if (outcome == Outcome::timeout) return either(resource::kTime, resource::kCpu);
  if (outcome == Outcome::memout) return either(resource::kMemory, resource::kGpuMemory);
  return outcome == Outcome::cpuout ? resource::kCpu : "";
}

std::vector<Probe> judge_runs(std::vector<TableRun> runs, const Sheet& sheet, const Amounts& budget,
                              Strings& warnings) {
  judge_exit_statuses(runs);
  std::vector<Probe> probes;
  probes.reserve(runs.size());
  bool warned = false;
  for (TableRun& run : runs) {
    const std::string unmeasured = judge_run(run, sheet, budget, warnings);
    if (run.probe.outcome == Outcome::ok && !unmeasured.empty()) {
      if (!run.stated) {
        sheet.refuse_row(
            *run.row,
            "size {} has no {} and no outcome, so whether it fits is unknown; fill in either",
            run.probe.n, unmeasured);
      }
      if (!std::exchange(warned, true)) {
        warnings.push_back(fmt::format(
            "{}: size {} has no {}, so only its outcome says that it was within the budget",
            sheet.place(*run.row), run.probe.n, unmeasured));
      }
    }
    run.probe.index = static_cast<int>(probes.size()) + 1;
    probes.push_back(std::move(run.probe));
  }
  return probes;
}

}  // namespace howbig
