#include <random>

#include "base/clock.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("a signal ends the target's tree, and loses that probe only", "[app]") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL);
  Sandbox box;
  box.script("target",
             "if [ $1 = 3 ] && [ ! -e seen ]; then setsid sleep 50 & touch seen; sleep 50; fi");
  const pid_t pid =
      box.start("howbig run --time 50s --sizes 1,2,3 --strategy step --out r -- ./target {n}");
  REQUIRE(eventually([&] { return fs::exists(box / "seen"); }));
  ::kill(pid, signal);
  CHECK(Sandbox::finish(pid) == 128 + signal);
  CHECK(eventually([&] { return box.survivors().empty(); }));
  CHECK(box.run("howbig status r --json").json()["largest"] == 2);
  CHECK(box.run("cd / && howbig resume $HOME/r").out == "3\n");
  CHECK(as_trials(box.record().probes).size() == 3);
}

TEST_CASE("under nohup a hang-up changes nothing", "[app]") {
  const Sandbox box;
  CHECK(box.run("export TOP=$$; exec nohup howbig run --time 50s --max 2 -- sh -c 'kill -HUP $TOP' "
                "{n}")
            .out == "2\n");
}

TEST_CASE("killed at 200 random moments, a search loses and repeats nothing", "[app]") {
  std::mt19937 random(4);
  const std::string run =
      "exec howbig run --limit work=700 --tolerance 0 --strategy bisect --out r --resume -- echo "
      "howbig: work={n}";
  Sandbox box;
  const double start = now();
  REQUIRE(box.run(run).out == "700\n");
  const double duration =
      std::min(now() - start, 0.1);  // One slow disk write must not set the pace.
  const std::size_t probes = box.record().probes.size();
  for (int kills = 0; kills < 200;) {
    fs::remove_all(box / "r");
    for (int status = -1; status != 0; kills += status == 0 ? 0 : 1) {
      const std::string before = box.read("r/journal.jsonl");
      const pid_t pid = box.start(run);
      wait_for({}, std::uniform_real_distribution<>(0, duration)(random));
      ::kill(pid, SIGKILL);
      status = Sandbox::finish(pid);
      REQUIRE((status == 0 || status == 128 + SIGKILL));
      REQUIRE(box.read("r/journal.jsonl").starts_with(before.substr(0, before.rfind('\n') + 1)));
      REQUIRE(eventually([&] { return box.survivors().empty(); }));
      if (kills > 400) break;
    }
    REQUIRE(box.run(run).out == "700\n");
    REQUIRE(box.record().probes.size() == probes);
  }
}

TEST_CASE("a resume is refused when it would measure something else", "[app]") {
  const Sandbox box;
  box.script("target", "echo $1 >> \"$3\"");
  box.write("model", "first");
  box.write("log", "");
  const std::string run = "howbig run --max 5 --out r --resume --time ";
  const std::string command = " -- ./target {n} --file=model log";
  REQUIRE(box.run(run + "30s" + command).status == 0);
  SECTION("but not for another spelling, or a file that the target writes") {
    CHECK(box.run(run + "0.5m --spend 1h" + command).out == "5\n");
  }
  SECTION("another order") {
    CHECK_THAT(box.run(run + "20s" + command).err, Has("--time: 30s -> 20s"));
  }
  SECTION("another file") {
    const std::string file = GENERATE("target", "model");
    box.run("echo >> " + file);
    const Reply reply = box.run(run + "30s" + command);
    CHECK(reply.status == 2);
    CHECK_THAT(reply.err, Has(file + " changed") && Has("--from r"));
  }
  SECTION("other hardware, though not another host name") {
    box.run(
        R"(sed -i 's/"host.name":{"value":[^,]*/"host.name":{"value":"other"/' r/journal.jsonl)");
    CHECK(box.run(run + "30s" + command).status == 0);
    box.run(R"(sed -i 's/"host.cores":{"value":/&99/' r/journal.jsonl)");
    CHECK_THAT(box.run(run + "30s" + command).err, Has("hardware changed (host.cores"));
  }
}

TEST_CASE("a target that is rebuilt during a search stops it", "[app]") {
  const Sandbox box;
  box.script("target", "if [ $1 = 2 ]; then cp target new; echo >> new; mv new target; fi");
  const Reply reply =
      box.run("howbig run --time 30s --max 5 --strategy step --out r -- ./target {n}");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("changed during the search"));
  CHECK(box.run("howbig run --time 30s --max 5 --prepare 'cp target made; echo \\# {n} >> made' -- "
                "./made")
            .status == 0);
}

}  // namespace howbig::test
