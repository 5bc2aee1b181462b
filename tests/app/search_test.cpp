// The use cases, on a runner that runs nothing.
#include "app/by_hand.hpp"
#include "app/job.hpp"
#include "app/reproduce.hpp"
#include "report/summary.hpp"
#include "study/jobs.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

// A run takes n seconds of virtual time, and then meets whatever `mishap` does to it.
struct Machine {
  std::function<void(Probe&)> mishap = [](Probe&) {};
  std::optional<int> signal{};
  std::vector<Size> sizes{};
};

class FakeRunner final : public Runner {
 public:
  FakeRunner(Machine& machine, double limit) : machine_(machine), limit_(limit) {}

  void start(const Assignment& assignment) override { running_ = assignment; }
  void cancel(int /*index*/) override {
    FAIL("a search that runs one size at a time cancels none");
  }
  std::optional<int> stop_request() override { return machine_.signal; }

  Probe wait_any(const Listener& /*listener*/) override {
    const auto [index, n, seconds_left, watch_writes, seed, file] = running_;
    Probe probe{.index = index, .n = n, .seconds = static_cast<double>(n)};
    if (probe.seconds > limit_) {
      probe = {index, n, Outcome::timeout, resource::kTime, Rule::limit, "", limit_};
    }
    if (seconds_left && probe.seconds > seconds_left) {
      probe.seconds = seconds_left;
      probe.interrupt(Rule::spend, "--spend ran out");
    }
    machine_.sizes.push_back(n);
    machine_.mishap(probe);
    return probe;
  }

 private:
  Machine& machine_;
  double limit_;
  Assignment running_;
};

struct Bench {
  Sandbox box;
  Machine machine;
  Observer unseen;
  Context context{unseen, [this](const Order& order, const Placement&, const fs::path&) {
                    return std::make_unique<FakeRunner>(machine, *order.budget.time);
                  }};

  Answer run(Settings settings = {}, Kind kind = Kind::search) {
    settings["time"] = {"1000"};
    return search({{"true", "{n}"}, settings, box / ""}, kind, {box / "r", true}, context);
  }
};

}  // namespace

TEST_CASE_METHOD(Bench, "--spend ends a search with its bracket, and a resume lifts it", "[app]") {
  const Result capped = run({{"spend", {"500"}}}).result;
  CHECK(capped.is<verdict::Unfinished>());
  CHECK(capped.spent_seconds <= 500);
  CHECK(capped.largest > 10);
  const Result finished = resume_search(require_record(box / "r"), {}, context).result;
  CHECK(finished.is<verdict::Found>());
  CHECK(finished.largest >= 990);
  machine.sizes.clear();
  CHECK(run().result.probes == finished.probes);
  CHECK(machine.sizes.empty());
}

TEST_CASE_METHOD(Bench, "a chance that is cut short gives no estimate without an end", "[app]") {
  const std::array seconds{7.5, 11.6, 11.9, 12.9, 9.3, 6.3, 10.4, 13.0, 18.0};
  machine.mishap = [&](Probe& probe) {
    if (machine.sizes.size() > seconds.size()) {
      return probe.interrupt(Rule::spend, "--spend ran out");
    }
    probe.seconds = seconds[machine.sizes.size() - 1];
  };
  const auto [record, result] = run({{"chance", {"50%"}}});
  const auto belief = decide(problem_of(record), as_trials(record.probes)).estimate;
  REQUIRE(belief);
  REQUIRE(belief->high == kLargestSize);
  CHECK(result.is<verdict::Unfinished>());
}

TEST_CASE_METHOD(Bench, "an estimate that was cut short is still one after a run by hand",
                 "[app]") {
  const Result first =
      run({{"chance", {"50%"}}, {"tolerance", {"0.1%"}}, {"spend", {"4000"}}}).result;
  REQUIRE(first.is<verdict::Estimated>());
  REQUIRE(first.as<verdict::Estimated>()->reason == "--spend ran out");
  const Result after = probe_by_hand(box / "r", "", 500, false, context).result;
  CHECK(after.is<verdict::Estimated>());
  CHECK(after.probes == first.probes + 1);
}

TEST_CASE_METHOD(Bench, "a pause at any place changes nothing but the count of probes", "[app]") {
  const Result plain = run().result;
  for (int place = 1; place <= plain.probes; ++place) {
    fs::remove_all(box / "r");
    machine.mishap = [&](Probe& probe) {
      if (probe.index == place) probe.interrupt(Rule::paused, "paused");
    };
    const Result result = run().result;
    CHECK(result.largest == plain.largest);
    CHECK(result.probes == plain.probes + 1);
  }
}

TEST_CASE_METHOD(Bench, "a size that is always interrupted ends the search unfinished", "[app]") {
  const auto [rule, tries] = GENERATE(std::pair{Rule::signal, 2U}, std::pair{Rule::paused, 5U},
                                      std::pair{Rule::backstop, 1U});
  machine.mishap = [rule](Probe& probe) { probe.interrupt(rule, "why"); };
  CHECK(run().result.is<verdict::Unfinished>());
  CHECK(machine.sizes == std::vector<Size>(tries, 1));
}

TEST_CASE_METHOD(Bench, "a signal stops a search once its probe is on record", "[app]") {
  machine.mishap = [&](Probe& probe) {
    machine.signal = probe.index == 3 ? std::optional(SIGINT) : std::nullopt;
  };
  CHECK_THROWS_AS(run(), Stopped);
  CHECK(box.record().probes.size() == 3);
  CHECK(std::get<Answer>(status_of(box / "r")).result.is<verdict::Unfinished>());
}

TEST_CASE_METHOD(Bench, "a forecast keeps to its time, and its interval holds the bound", "[app]") {
  const Result result = run({{"spend", {"200"}}}, Kind::forecast).result;
  REQUIRE(result.is<verdict::Estimated>());
  CHECK(result.spent_seconds <= 200);
  CHECK(result.interval()->low <= 1000);
  CHECK(result.interval()->high >= 1000);
  CHECK(box.record().result->interval()->estimate == result.interval()->estimate);
}

TEST_CASE_METHOD(Bench, "a forecast that was cut short says why", "[app]") {
  const Size from = GENERATE(1, 20);
  machine.mishap = [&](Probe& probe) {
    if (probe.n >= from) probe.interrupt(Rule::signal, "killed from outside");
  };
  const Result result = run({{"spend", {"200"}}}, Kind::forecast).result;
  REQUIRE(result.is<verdict::Estimated>() == (from > 1));
  CHECK_THAT(from > 1 ? result.warnings.back() : result.as<verdict::Unfinished>()->reason,
             Has("killed from outside"));
}

TEST_CASE_METHOD(Bench, "a preview is refused where the search would be", "[app]") {
  run({{"ok-exit", {"0,1"}}, {"limit", {"seconds=2s"}}, {"spend", {"1"}}});
  const auto look = [&](const char* limit, bool resume) {
    const Settings settings{{"time", {"1000s"}}, {"ok-exit", {"1,0"}}, {"limit", {limit}}};
    return preview({{"true", "{n}"}, settings, box / ""}, Kind::search, {box / "r", resume}).first;
  };
  CHECK(look("seconds=2000ms", true) == 1);
  CHECK_THROWS_WITH(look("seconds=3s", true), Has("--limit"));
  CHECK_THROWS_WITH(look("seconds=2s", false), Has("already holds a record"));
}

TEST_CASE_METHOD(Bench, "a single search is not run here when a queue was asked for", "[app]") {
  run({{"spend", {"5"}}});
  machine.sizes.clear();
  const Queueing printing{.only = {}, .at_once = {}, .print_jobs = true};
  CHECK_THROWS_WITH(resume(box / "r", {}, printing, context),
                    Has("--print-jobs: it is for a study"));
  CHECK_THROWS_WITH(reproduce({box / "r", {box / "again"}, {box / ""}, {}, {}, printing}, context),
                    Has("--print-jobs: it is for a study"));
  CHECK(machine.sizes.empty());
}

TEST_CASE_METHOD(Bench, "declarations are found from where the order was given", "[app]") {
  box.write("m.toml", "host.rack = 'seven'");
  CHECK(run({{"declare-file", {"m.toml"}}}).record.baseline()->text("host.rack") == "seven");
}

TEST_CASE_METHOD(Bench, "a job's --from must hold a record", "[app]") {
  box.write("p.toml", "time = 100\nfrom = 'nowhere'\n[tool.a]\ncommand = ['true', '{n}']");
  run_study(box / "p.toml", {box / "r"}, {.only = {}, .at_once = {}, .print_jobs = true}, unseen);
  const Part part = run_jobs(box / "r", {"a"}, context).standing.parts.at(0);
  CHECK(part.state == JobState::error);
  CHECK_THAT(part.error, Has("no record in"));
}

TEST_CASE_METHOD(Bench, "sizes that an old record skipped are done until they are refused",
                 "[app]") {
  box.write("p.toml", "time = 100\ninstances = [5, 6]\n[tool.a]\ncommand = ['true', '{n}']");
  const StudyPlan plan = plan_for(box / "p.toml", {});
  const Cell cell = cells_of(jobs_of(plan)).front();
  const auto append = [&](const auto& line) { Journal(cell_folder(box / "r", cell)).append(line); };
  append(Header{.kind = Kind::instances, .request = cell.request});
  append(Probe{.index = 1, .n = 5, .outcome = Outcome::timeout});
  Result result{{}, {}, verdict::Done{}};
  result.skipped = {6};
  append(result);
  CHECK(read_part(box / "r", cell).state == JobState::done);
  append(Setback{"another machine"});
  CHECK(read_part(box / "r", cell).state == JobState::error);
}

TEST_CASE_METHOD(Bench, "reproducing an unchanged search takes one cheap run and its proof",
                 "[app]") {
  const Result first = run().result;
  machine.sizes.clear();
  const auto again = std::get<SearchAgain>(
      reproduce({box / "r", {box / "again"}, {box / ""}, {}, {}, {}}, context));
  CHECK(again.comparison.holds());
  REQUIRE(machine.sizes.size() == 3);
  CHECK(machine.sizes[0] < *first.largest / 4);
  CHECK(machine.sizes[1] == first.largest);
}

TEST_CASE_METHOD(Bench, "a study's tools take their turns in rotation", "[app]") {
  box.write("p.toml",
            "time = 100\nrepeats = 2\ninstances = [5, 200]\n"
            "[tool.a]\ncommand = ['true', '{n}']\n[tool.b]\ncommand = ['true', '{n}']\ntime = 300");
  conduct_study(plan_for(box / "p.toml", {}), box / "r",
                {.only = {}, .at_once = {}, .print_jobs = true}, unseen);
  const JobOutcome outcome = run_jobs(box / "r", {"default.instances"}, context);
  CHECK(machine.sizes == std::vector<Size>{5, 5, 200, 200, 5, 5, 200});
  CHECK(outcome.standing.parts.at(1).record->probes.back().reason == "repeat 2, turn 1");
  CHECK(outcome.standing.parts.at(0).state == JobState::done);
}

TEST_CASE_METHOD(Bench, "a tool that bisects does not start at another tool's bound", "[app]") {
  box.write("p.toml",
            "limit.x = 100\nstrategy = 'bisect'\n[tool.a]\ncommand = ['echo', 'howbig: x={n}']\n"
            "[tool.b]\ncommand = ['echo', 'howbig: x={n}0']\n[model.m]\nsearch = true\n");
  REQUIRE(box.run("howbig study p.toml --out s --quiet").status == 0);
  for (const Json& job : Json(box.run("howbig status s --json").json()["jobs"])) {
    CHECK(job["largest"] == (job["tool"] == "a" ? 100 : 10));
  }
  CHECK(box.run("grep -rl '\"hints\"' s").out.empty());
}

}  // namespace howbig::test
