#include "base/error.hpp"
#include "study/slurm.hpp"
#include "study/study_file.hpp"
#include "support/example_study.hpp"

namespace howbig::test {

TEST_CASE("a mistake in a study file gets its place and a suggestion", "[study]") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"repeats", "repaets", "p.toml:3:1: unknown key 'repaets'; did you mean 'repeats'?"},
       {"\"30s\"", "\"soon\"", "p.toml:1:1: time: 'soon' is not a duration"},
       {"search = true", "serach = true",
        "p.toml:16:1: unknown key 'serach'; did you mean 'search'?"},
       {"only.old", "only.odl", "p.toml:22:6: there is no tool 'odl'"},
       {"file = \"mesh.pml\"", "", "p.toml:7:1: {model.file} has no value"},
       {"[5, 10]", "[5, -1]", "p.toml:21:1: '-1' is not a whole number"},
       {"\"2\"]", "\"{n*2}\"]", "p.toml:7:1: {n*2} is not a placeholder"},
       {"\"ring.pml\"", "\"{model.file}\"", "defined in terms of itself"},
       {"[model.mesh]", "[model.mesh", "p.toml:19:"},
       {"[model.mesh]", "[.mesh]", "p.toml:19:2"},
       {"\"{n}\", \"2\"", "\"2\"", "p.toml:7:1: the command has no {n}"}}));
  CHECK_THROWS_WITH(parse_study(replace_all(kExampleStudy, from, to), "p.toml"), Has(message));
}

TEST_CASE("options are inherited downwards, and Slurm is asked for what they need", "[study]") {
  const StudyPlan plan = parse_study(
      "time = 60\nmemory = '1GiB'\nenv.A = 1\nok-exit = [10, 20]\n[tool.t]\ncommand = ['t', "
      "'{n}']\nenv.B = 2\n"
      "threads = 4\n[model.m]\ntime = '10m'\ninstances = [1, 2]\nrepeats = 5\n[slurm]\nexclusive = "
      "false\npartition = 'a b'",
      "p.toml");
  const Settings& settings = plan.cells.at(0).request.settings;
  CHECK(settings.at("time") == Strings{"10m"});
  CHECK(settings.at("ok-exit") == Strings{"10,20"});
  CHECK(settings.at("env") == Strings{"A=1", "B=2"});
  CHECK(sbatch_options(jobs_of(plan).at(0), plan.slurm) ==
        Strings{"--cpus-per-task=4", "--mem=1383M", "--nodes=1", "--ntasks=1", "--partition=a b",
                "--requeue", "--time=115"});
}

TEST_CASE("a study searches, interleaves and resumes", "[study]") {
  const Sandbox box;
  write_example_study(box, replace_all(kExampleStudy, "\n", "\r\n"));
  CHECK_THAT(box.run("howbig study s/paper.toml --dry-run").out, Has("4 jobs") && Has("hours"));
  CHECK_FALSE(fs::exists(box / "calls"));
  REQUIRE(box.run("howbig study s/paper.toml --out r").status == 0);
  CHECK(box.record("r/jobs/ring.new.search").result->largest == 50);
  CHECK(box.record("r/jobs/ring.old.search").result->largest == 10);
  CHECK_FALSE(box.record("r/jobs/ring.old.search").header.hints.empty());
  const std::string calls = box.read("calls");
  CHECK(
      calls.starts_with("ring.pml 5 2\nring.pml 5 10\nring.pml 10 2\nring.pml 10 10\nring.pml 20 "
                        "2\nring.pml 20 10\nring.pml 40 2\nring.pml 40 10\n"
                        "ring.pml 5 10\nring.pml 5 2\n"));

  box.write("s/paper.toml",
            kExampleStudy + "[model.added]\nfile = 'added'\ninstances = [1]\nrepeats = 1\n");
  REQUIRE(box.run("howbig study s/paper.toml --out r").status == 0);
  CHECK(box.read("calls") == calls + "added 1 2\nadded 1 10\n");

  box.write("s/paper.toml", replace_all(kExampleStudy, "30s", "1us"));
  CHECK_THAT(box.run("howbig study s/paper.toml --out r").err, Has("--time: 30s -> 1us"));

  box.run("cp -r s moved; rm -r s");
  const Reply again = box.run("howbig reproduce r --root moved --out again --allow 0%");
  CHECK(again.status == 0);
  CHECK(box.record("again/jobs/ring.new.search").probes.size() == 2);
}

TEST_CASE("one job's trouble shows in the status and stops no other", "[study]") {
  const Sandbox box;
  SECTION("a missing tool") {
    write_example_study(box, kExampleStudy + "[tool.gone]\ncommand = ['./gone', '{n}']\n");
    CHECK(box.run("howbig study s/paper.toml --out r").status == 3);
    CHECK_THAT(box.run("howbig status r").out, Has("./gone does not exist"));
  }
  SECTION("a tool that gives nothing to check only gets a warning") {
    write_example_study(
        box, replace_all(kExampleStudy, "\"10\"]\nmetric.states", "\"10\"]\nmetric.other"));
    const Reply reply = box.run("howbig study s/paper.toml --out r");
    CHECK(reply.status == 0);
    CHECK_THAT(reply.err, Has("old does not report states"));
  }
  SECTION("tools that disagree") {
    write_example_study(box, replace_all(kExampleStudy, "[tool.old]", "[tool.old]\nenv.SKEW = 2"));
    const Reply reply = box.run("howbig study s/paper.toml --out r");
    CHECK(reply.status == 1);
    CHECK_THAT(reply.err, Has("ring at size 5: the tools disagree on states"));
  }
  CHECK(box.record("r/jobs/ring.new.search").result->largest == 50);
}

TEST_CASE("printed jobs run under GNU parallel, whatever things are called", "[study]") {
  const Sandbox box;
  write_example_study(box, replace_all(kExampleStudy, "[model.ring]",
                                       "[model.\"../`touch ran` $(touch ran) 模型\"]"));
  CHECK(box.run("howbig study s/paper.toml --out \"it's; \\`touch ran\\`\" --print-jobs | (cd s && "
                "parallel --will-cite -j2)")
            .status == 0);
  const Json status = box.run("howbig status it* --json").json();
  CHECK(status["jobs"].size() == 6);
  for (const Json& job : status["jobs"]) CHECK(job["state"] == "done");
  CHECK(box.run("howbig study s/paper.toml --out it* --print-jobs; find . -name ran").out.empty());
}

TEST_CASE("jobs side by side get their own CPUs, if they fit", "[study]") {
  const Sandbox box;
  write_example_study(box, "memory = '90%'\n" + kExampleStudy);
  CHECK_THAT(box.run("howbig study s/paper.toml --out r --jobs 2").err,
             Has("memory budgets come to"));
  write_example_study(box);
  CHECK_THAT(box.run("howbig study s/paper.toml --out r --jobs 9999").err, Has("of its own"));
  if (allowed_cpus().size() < 2) return;
  REQUIRE(box.run("howbig study s/paper.toml --out r --jobs 2 --only '*.search'").status == 0);
  CHECK(box.record("r/jobs/ring.new.search").environments.at(0).text("process.affinity") !=
        box.record("r/jobs/ring.old.search").environments.at(0).text("process.affinity"));
  CHECK_THAT(box.run("howbig status r").out, Has("2 done, 4 queued"));
}

TEST_CASE("a study that is stopped shows where it was, and resumes", "[study]") {
  Sandbox box;
  write_example_study(box);
  box.run("sed -i '1a if [ $2 = 51 ] && [ ! -e seen ]; then touch seen; sleep 25; fi' s/tool");
  const pid_t pid = box.start("howbig study s/paper.toml --out r");
  REQUIRE(eventually([&] { return fs::exists(box / "s/seen"); }));
  CHECK_THAT(box.run("howbig status r").out, Has("running") && Has("at n=51, bound in 50.."));
  CHECK_THAT(box.run("howbig report r").out, Has("still running") && Has("pending"));
  const int signal = GENERATE(SIGTERM, SIGKILL);
  ::kill(pid, signal);
  CHECK(Sandbox::finish(pid) == 128 + signal);
  CHECK(eventually([&] { return box.survivors().empty(); }));
  CHECK(box.run("howbig resume r").status == 0);
  CHECK(box.record("r/jobs/ring.new.search").result->largest == 50);
}

TEST_CASE("instances are skipped only above two overruns in a row, where cost has only risen",
          "[study]") {
  using Sizes = std::vector<Size>;
  const auto [costs, skipped] = GENERATE(table<std::string, Sizes>({{"1 2 99 99 3 3", {5, 6}},
                                                                    {"1 2 99 3 4 5", {}},
                                                                    {"1 99 2 99 99 3", {}},
                                                                    {"8 2 99 99 3 3", {}}}));
  const Sandbox box;
  box.write("p.toml", fmt::format(R"toml(limit.work = 10
instances = [1, 2, 3, 4, 5, 6]
[tool.t]
command = ["sh", "-c", "echo howbig: work=$(echo {} | cut -d' ' -f{{n}})"])toml",
                                  costs));
  REQUIRE(box.run("howbig study p.toml --out r").status == 0);
  const Record record = box.record("r/jobs/default.t.instances");
  CHECK(record.result->skipped == skipped);
  CHECK(record.probes.size() == 6 - skipped.size());
}

TEST_CASE("a job's warnings show wherever its study does, finished or not", "[study]") {
  const Sandbox box;
  box.write("p.toml",
            "limit.work = 3\nwarn-unless = ['host.cores>9999']\n[tool.t]\ncommand = ['echo', "
            "'howbig: work={n}']");
  const auto warned = Has("default.t.search: host.cores>9999");
  CHECK_THAT(box.run("howbig study p.toml --out r").err, warned);
  CHECK_THAT(box.run("howbig status r").err, warned);
  CHECK_THAT(box.run("sed -i '$d' r/jobs/*/journal.jsonl; howbig status r --json").out, warned);
}

TEST_CASE("agree says how much it compared, and when that was nothing", "[study]") {
  const Sandbox box;
  write_example_study(box);
  CHECK_THAT(box.run("howbig study s/paper.toml --out r --only mesh").err,
             Has("the tools agree on 1 result compared") && !Has("warning"));
  write_example_study(box, replace_all(kExampleStudy, "only.old = [5]", "only.old = [6]"));
  CHECK_THAT(box.run("howbig study s/paper.toml --out q --only mesh").err,
             Has("mesh: nothing was compared") && !Has("tools agree"));
}

}  // namespace howbig::test
