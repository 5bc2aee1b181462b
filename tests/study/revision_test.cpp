// Studies that are run again after a change, and folders of records.
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

struct Revised {
  Sandbox box;

  Revised() {
    for (const char* tool : {"old", "new"}) build(tool, "");
  }

  void build(const std::string& tool, const std::string& first) const {
    box.script(tool, first + "\necho $0 $1 >>$HOME/runs; echo howbig: work=$1");
  }

  Reply study(int limit, const std::string& more = "", const std::string& keys = "") const {
    box.write("s.toml", fmt::format(R"(limit.work = {}
tolerance = 0
search = true
instances = [10, 60, 70, 80, 200]
{}
[tool.old]
command = ["./old", "{{n}}"]
[tool.new]
command = ["./new", "{{n}}"]
)",
                                    limit, keys));
    return again("howbig study s.toml --out r " + more);
  }

  Reply again(const std::string& line) const { return box.run(": >runs; HOME=$PWD " + line); }
};

}  // namespace

TEST_CASE_METHOD(Revised, "a higher budget keeps every pass, and runs the overruns again",
                 "[study]") {
  REQUIRE(study(50).status == 0);
  const std::string before = box.read("r/jobs/default.new.search/journal.jsonl");
  CHECK_THAT(study(75).err, Has("largest 75") && !Has("warning"));
  CHECK_THAT(box.read("runs"),
             Has("./new 60\n") && Has("./new 80\n") && !Has("./new 10\n") && !Has("./new 50\n"));
  CHECK(box.read("r/jobs/default.new.search/journal.jsonl").starts_with(before));
  CHECK(read_record(box / "r/jobs/default.new.search", Depth::ends)->header.budget.at("work") ==
        75);
  CHECK_THAT(box.run("howbig report r").out, Has("Budget: work 75"));
  CHECK(study(75).status == 0);
  CHECK(box.read("runs").empty());
  CHECK_THAT(study(60).err, Has("the order changed") && Has("--redo"));
}

TEST_CASE_METHOD(Revised, "a budget that was raised by mistake can be put back", "[study]") {
  REQUIRE(study(50).status == 0);
  REQUIRE(study(5000, "--print-jobs").status == 0);
  CHECK(box.run("howbig report r --json --limit work=50").json()["instances"][1]["status"] ==
        "over");
  CHECK_THAT(study(50).err, Has("largest 50"));
  CHECK(box.read("runs").empty());
}

TEST_CASE_METHOD(Revised, "a higher budget meets the same random instances again", "[study]") {
  REQUIRE(study(50, "--only '*.new.search'", "chance = 0.5").status == 0);
  const Record before = box.record("r/jobs/default.new.search");
  REQUIRE(study(100, "--only '*.new.search'", "chance = 0.5").status == 0);
  const Record after = box.record("r/jobs/default.new.search");
  CHECK(after.result->bound().value() == Approx(100).margin(2));
  for (const Probe& probe : before.probes) {
    CHECK(std::ranges::count(after.probes, probe.subject(), &Probe::subject) ==
          (probe.outcome == Outcome::ok ? 1 : 2));
  }
}

TEST_CASE_METHOD(Revised, "a report judges at a lower budget, and never a higher", "[study]") {
  REQUIRE(study(75).status == 0);
  const Json report = box.run("howbig report r --json --limit work=65").json();
  CHECK(report["instances"][1]["status"] == "ok");
  CHECK(report["instances"][2]["status"] == "over");
  CHECK(report["limits"][0]["status"] == "estimated");
  CHECK((report["limits"][0]["low"] <= 65 && report["limits"][0]["high"] >= 65));
  CHECK_THAT(report["notes"].dump(), Has("as if they had been stopped at work 65"));
  CHECK_THAT(box.run("howbig report r --limit work=80").err, Has("give a lower budget"));
}

TEST_CASE_METHOD(Revised, "a refusal names every job of a rebuilt tool, and a command that works",
                 "[study]") {
  REQUIRE(study(50).status == 0);
  const std::string before = box.read("r/jobs/default.new.search/journal.jsonl");
  build("new", "set -- $((2 * $1))");
  const Reply refused = study(50);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Has("default.new.instances, default.new.search") && !Has("default.old"));
  const std::string command(split(refused.err, "\n").back());
  CHECK(command.ends_with("--redo new"));
  CHECK_THAT(again(command).err, Has("largest 25") && Has("largest 50"));
  CHECK_THAT(box.read("runs"), !Has("./old"));
  CHECK(box.read("r/superseded/default.new.search/1/journal.jsonl") == before);
  CHECK_THAT(study(50, "--redo nwe").err, Has("matches no job"));
}

TEST_CASE_METHOD(Revised, "a job that failed is tried again", "[study]") {
  build("new",
        "[ $1 -lt " + std::string(GENERATE("0", "20")) + " ] || [ -e $HOME/licence ] || exit 1");
  REQUIRE(study(50).status == 3);
  CHECK(study(50).status == 3);
  box.write("licence", "");
  const Reply mended = study(50);
  CHECK(mended.status == 0);
  CHECK_THAT(box.read("runs"), Has("./new 50\n") && !Has("./old"));
}

TEST_CASE_METHOD(Revised, "a tool that never worked needs no --redo once it is mended", "[study]") {
  build("new", "exit 1");
  REQUIRE(study(50).status == 3);
  build("new", "");
  CHECK(study(50).status == 0);
  CHECK(is_folder(box / "r/superseded/default.new.search/1"));
}

TEST_CASE_METHOD(Revised, "status lists a folder of records, with what differs", "[study]") {
  again("howbig run --out all/a --time 60s --limit work=5 --declare note=first -- ./new {n}");
  again("howbig run --out all/more/b --time 1m --limit work=9 -- ./new {n}");
  make_folder(box / "all/c");
  box.write("all/c/journal.jsonl", "rubbish\n");
  const Reply listed = box.run("howbig status all");
  CHECK(listed.status == 0);
  CHECK_THAT(listed.out, Has("all/a: largest 5") && Has("first") && Has("work=9") &&
                             Has("unreadable") && !Has("--time") && !Has("./new"));
  CHECK(box.run("howbig status all --json").json()["records"][2]["differences"] ==
        Json{{"--limit", "work=9"}});
}

}  // namespace howbig::test
