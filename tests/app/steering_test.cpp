#include <algorithm>

#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("runs by hand are probes like any other", "[app]") {
  const Sandbox box;
  box.write("p.toml",
            "limit.w = 50\nmultiple-of = 2\n[tool.t]\ncommand = ['echo', 'howbig: w={n}']\n"
            "[report]\nfiles = ['tables.md']\n");
  REQUIRE(box.run("howbig study p.toml --out s --print-jobs").status == 0);
  const auto probe = [&](Size n) {
    return box.run(fmt::format("howbig probe s default.t.search {} --json", n));
  };
  CHECK_THAT(probe(7).err, Has("try 6 or 8"));
  CHECK(probe(10).json()["status"] == "searching");
  CHECK(probe(30).json()["largest"] == 30);
  CHECK_THAT(box.run("howbig status s").out, Has("bound in 30.."));
  CHECK_THAT(box.read("s/report/tables.md"), Has("≥ 30"));
  CHECK(box.run("howbig resume s -q --json").json()["jobs"][0]["largest"] == 50);
  const Record record = box.record("s/jobs/default.t.search");
  CHECK(std::ranges::count(record.probes, 30, &Probe::n) == 1);
  CHECK(record.probes.front().reason == "chosen by hand");
  CHECK(probe(80).json()["largest"] == 50);
  CHECK(box.record("s/jobs/default.t.search").is_final());
  CHECK_THAT(box.run("howbig probe s 10").err, Has("such as default.t.search"));
}

TEST_CASE("a run by hand can overturn a proof, but not by being stopped", "[app]") {
  const Sandbox box;
  box.script("t", "[ $1 = 77 ] && touch began && sleep 50; echo howbig: w=$(($1 == 40 ? 19 : $1))");
  REQUIRE(box.run("howbig run --limit w=20 --strategy step --out r -q -- ./t {n}").out == "20\n");
  const pid_t held = box.start("howbig probe r 77 -q");
  REQUIRE(eventually([&] { return is_file(box / "began"); }));
  CHECK(box.run("howbig stop r --json").json()["stopped"] == true);
  CHECK(Sandbox::finish(held) == 128 + SIGTERM);
  CHECK(box.record().result->largest == 20);
  CHECK(box.run("howbig probe r 40 --json").json()["largest"] == 40);
  CHECK_FALSE(box.record().is_final());
}

TEST_CASE("one job is stopped, or a whole study, and nothing is lost", "[app]") {
  const Sandbox box;
  box.script("t", "[ $1 = 2 ] && [ -e hold ] && touch $2 && sleep 50; echo howbig: w=$1");
  box.write("p.toml",
            "limit.w = 3\nstrategy = 'step'\ncommand = ['./t', '{n}', '{tool.name}']\n"
            "[tool.a]\n[tool.b]\n[tool.c]\n[report]\nfiles = ['tables.md', 'files.tex']\n");
  const pid_t study = box.start("touch hold; howbig study p.toml --out s -q");
  REQUIRE(eventually([&] { return is_file(box / "a"); }));
  CHECK_THAT(box.run("howbig probe s default.c.search 1").err, Has("another howbig is writing"));
  CHECK(box.run("howbig stop s --only a").status == 0);
  REQUIRE(eventually([&] { return is_file(box / "b"); }));
  CHECK(box.run("howbig stop s").status == 0);
  CHECK(Sandbox::finish(study) == 128 + SIGTERM);
  CHECK_FALSE(is_file(box / "c"));
  CHECK(box.survivors().empty());
  CHECK(box.run("howbig stop s --json").json()["stopped"] == false);

  const Reply resumed =
      box.run("rm hold; mkdir s/report; ln -s ../../p.toml s/report/tables.md; howbig resume s");
  CHECK(resumed.status == 0);
  CHECK(box.record("s/jobs/default.a.search").result->largest == 3);
  CHECK_THAT(box.read("s/report/tables.md"), Has("| a | **3** |"));
  CHECK_THAT(box.read("p.toml"), Has("[tool.a]"));
  CHECK_THAT(resumed.err, Has("files.tex was not made"));
}

TEST_CASE("a search that waits for its first node can be stopped, and leaves nothing", "[app]") {
  const Sandbox box;
  make_folder(box / "bin");
  box.script("bin/scontrol", "true");
  box.script("bin/srun", "true");
  box.script("bin/salloc",
             fmt::format("touch {}; exec sleep 50", shell_quote((box / "asked").native())));
  const std::string search =
      "PATH=$PWD/bin:$PATH howbig run --time 9 --slurm --out new/r -q -- true {n}";
  const pid_t waiting = box.start(search);
  REQUIRE(eventually([&] { return is_file(box / "asked"); }));
  CHECK_THAT(box.run(search).err, Has("another howbig is writing"));
  CHECK_THAT(box.run("howbig status new/r").err, Has("waits for a node"));
  CHECK_THAT(box.run("howbig stop new/r").err, Has("Stopped before it had a node"));
  CHECK(Sandbox::finish(waiting) == 128 + SIGTERM);
  CHECK_FALSE(is_folder(box / "new"));
}

TEST_CASE("a study's tables are made though its text, once concealed, is no longer TOML", "[app]") {
  const Sandbox box;
  box.write("p.toml",
            "limit.w = 3\n[tool.t]\ncommand = ['echo', 'howbig: w={n}']\n[report]\nfiles = "
            "['tables.md']\n");
  REQUIRE(
      box.run("API_TOKEN=\"files = ['tables\" howbig study p.toml --out s --print-jobs").status ==
      0);
  REQUIRE_THAT(read_study(box / "s")->text, !Has("files = "));
  CHECK(box.run("howbig resume s -q").status == 0);
  CHECK_THAT(box.read("s/report/tables.md"), Has("| t | 3 |"));
  // What is set aside is shown no longer.
  REQUIRE(box.run("howbig resume s --redo t --print-jobs").status == 0);
  CHECK_FALSE(is_file(box / "s/report/tables.md"));
}

}  // namespace howbig::test
