#include "probe/classify.hpp"

#include "support/catch.hpp"

namespace howbig::test {
namespace {

// Such as "memout limit memory".
std::string ruling_of(const Probe& probe) {
  return std::string(trim(name_of(probe.outcome) + " " + (probe.rule ? name_of(*probe.rule) : "") +
                          " " + probe.limited_by));
}

}  // namespace

TEST_CASE("what a measurement and its findings mean", "[probe]") {
  struct Case {
    const char* ruling;
    Measurement measured;
    std::vector<SignatureLine> signs{};
    bool completed = false;
  };
  using enum StopCause;
  const std::vector<Case> cases{
      {"ok", {.exit_code = 0}, {}, true},
      {"failed exit", {.exit_code = 1}},
      {"failed exit", {.signal = SIGSEGV}},
      {"failed launch", {.stopped_by = launch}},
      {"over over-exit program_limit", {.exit_code = 9}},
      {"interrupted signal", {.signal = SIGKILL}},
      {"interrupted signal", {.exit_code = 128 + SIGTERM}, {{Sign::memory_error}}},

      {"timeout limit time", {.stopped_by = time}, {{Sign::died_of_memory}}},
      {"timeout limit time", {.exit_code = 0, .stopped_by = time}, {}, true},
      {"timeout limit time", {.exit_code = 0, .stopped_by = time}, {{Sign::no_answer}}},
      {"cpuout limit cpu", {.stopped_by = cpu}},
      {"memout limit memory", {.signal = SIGKILL, .stopped_by = memory}},
      {"memout limit gpu_memory", {.stopped_by = gpu_memory}},
      {"memout limit machine_memory", {.stopped_by = machine_memory}},
      {"interrupted spend", {.stopped_by = spend}},
      {"interrupted backstop", {.stopped_by = backstop}},
      {"interrupted backstop", {.stopped_by = idle}},
      {"interrupted crowded", {.stopped_by = crowded}},
      {"interrupted crowded", {.stopped_by = inferred_memory}},
      {"interrupted disk", {.stopped_by = disk}},
      {"interrupted paused", {.exit_code = 0, .stopped_by = paused}},
      {"interrupted suspend", {.exit_code = 9, .stopped_by = suspend}},
      {"interrupted cancelled", {.stopped_by = cancelled}},

      {"memout signature program_limit", {.exit_code = 0}, {{Sign::died_of_memory}}},
      {"ok", {.exit_code = 0}, {{Sign::memory_error}}, true},
      {"memout signature program_limit", {.exit_code = 1}, {{Sign::memory_error}}},
      {"memout signature gpu_memory",
       {.exit_code = 1},
       {{Sign::memory_error}, {Sign::memory_error, true}}},
      {"memout signature program_limit", {.exit_code = 1}, {{Sign::memory_warning}}},
      {"failed exit", {.exit_code = 1}, {{Sign::memory_warning}, {Sign::traceback}}},
      {"failed signature", {.exit_code = 0}, {{Sign::cut_short}}},
      {"ok", {.exit_code = 0}, {{Sign::cut_short}, {Sign::counterexample}}, true},
      {"failed signature", {.exit_code = 0}, {{Sign::aborted}, {Sign::died_of_memory}}}};
  Order order;
  order.criteria.over_exit = {9};
  for (const Case& each : cases) {
    INFO("case " << &each - cases.data());
    Findings findings;
    for (const SignatureLine sign : each.signs) findings.signatures[sign] = "its line";
    Probe probe;
    classify(probe, order, each.measured, findings);
    CHECK(ruling_of(probe) == each.ruling);
    CHECK(probe.completed == each.completed);
  }
}

TEST_CASE("whatever ends --prepare, it is no overrun", "[probe]") {
  Probe probe;
  CHECK(classify_preparation(probe, {.exit_code = 0}));
  for (const auto& [measured, ruling] : std::vector<std::pair<Measurement, std::string>>{
           {{.exit_code = 1}, "failed prepare"},
           {{.stopped_by = StopCause::machine_memory}, "failed prepare"},
           {{.stopped_by = StopCause::launch}, "failed prepare"},
           {{.signal = SIGTERM}, "interrupted signal"},
           {{.exit_code = 0, .stopped_by = StopCause::disk}, "interrupted disk"}}) {
    CHECK_FALSE(classify_preparation(probe, measured));
    CHECK(ruling_of(probe) == ruling);
  }
}

}  // namespace howbig::test
