#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("what a target leaves behind is killed and noted", "[probe]") {
  Sandbox box;
  const std::string command =
      GENERATE("sh -c 'sleep 50 & echo done'", "misbehave daemonise - sleep 50");
  const Probe probe = box.probe("--time 30s", command);
  CHECK(probe.outcome == Outcome::ok);
  CHECK(probe.leftovers == 1);
  CHECK(box.survivors().empty());
  CHECK_THAT(box.read(".err"), Has("left processes behind"));
}

TEST_CASE("work that is left to a child is waited for", "[probe]") {
  Sandbox box;
  const std::string leave = GENERATE("misbehave abandon - ", "misbehave daemonise - ");
  CHECK(box.probe("--time 200ms", leave + "spin 30").outcome == Outcome::timeout);
  CHECK(box.probe("--cpu-time 100ms", leave + "spin 30").outcome == Outcome::cpuout);
  CHECK(box.probe("--memory 50MiB", leave + "spin 0.05 touch 60").outcome == Outcome::memout);
  CHECK(box.probe("--limit k=1", leave + "spin 0.05 shell 'echo howbig: k=2'").outcome ==
        Outcome::over);
  const Probe probe = box.probe("--time 50s", leave + "spin 0.3");
  CHECK(probe.outcome == Outcome::ok);
  CHECK(probe.seconds >= 0.3);
  CHECK_FALSE(probe.leftovers);
  const Probe crashed = box.probe("--time 50s", leave + "spin 0.1 raise 11");
  CHECK(crashed.signal == SIGSEGV);
  CHECK_THAT(crashed.line, Has("left behind"));
  CHECK(box.probe("--time 50s", leave + "spin 0.1 exit 3").outcome == Outcome::ok);
  CHECK(box.probe("--time 50s", leave + "spin 0.1 raise 13").outcome == Outcome::ok);
  CHECK_FALSE(box.probe("--time 200ms", leave + "spin 30").leftovers);
  CHECK(box.survivors().empty());
}

TEST_CASE("a crash is not hidden by the workers that it leaves", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 20s", "sh -c 'misbehave spin 50 & exit 3'").outcome == Outcome::failed);
}

TEST_CASE("waiting to see that a helper is idle is not the target's time", "[probe]") {
  Sandbox box;
  // The wait is longer than the budget. One run in several is enough, if noise slows the others.
  CHECK(eventually([&] {
    return box.probe("--time 100ms", "misbehave abandon - sleep 50").outcome == Outcome::ok;
  }));
}

TEST_CASE("children that nobody waits for still cost CPU time", "[probe]") {
  const Sandbox box;
  const std::string command =
      GENERATE("ignore 17 serial", "ignore 17 parallel", "no-zombies - serial");
  // Where the kernel's counter is forbidden, polls see only most of each child.
  const std::string start = GENERATE("sh -c", "misbehave no-perf - shell");
  const Json result =
      box.run(start + " 'howbig run --json --cpu-time 0.3s --sizes 15,300 -- misbehave " + command +
              " {n}'")
          .json();
  CHECK(result["largest"] == 15);
  CHECK(result["limited_by"] == "cpu");
}

TEST_CASE("a target that ignores SIGTERM is killed all the same", "[probe]") {
  Sandbox box;
  const Probe probe = box.probe("--time 100ms", "misbehave ignore 15 workers 2 sleep 50");
  CHECK(probe.outcome == Outcome::timeout);
  CHECK(probe.seconds >= 0.1);
  CHECK(box.survivors().empty());
}

TEST_CASE("the CPU time of every descendant counts", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 50s", "misbehave children 200").cpu_seconds >= 0.4);
  CHECK(box.probe("--cpu-time 200ms", "misbehave children 5000").outcome == Outcome::cpuout);
  const Probe shell = box.probe("--cpu-time 200ms", "sh -c 'misbehave spin 30; true'");
  CHECK(shell.outcome == Outcome::cpuout);
  CHECK(shell.cpu_seconds >= 0.2);
  CHECK(box.probe("--time 50s", "misbehave threads 0.1").outcome == Outcome::ok);
  CHECK(box.probe("--cpu-time 300ms", "misbehave threads 0.1").outcome == Outcome::cpuout);
}

TEST_CASE("a sleeper meets the backstop, which proves nothing", "[probe]") {
  const Sandbox box;
  const std::string budget = GENERATE("--cpu-time 10ms", "--memory 1GiB --backstop 200ms");
  const Reply reply = box.run("howbig run --json " + budget + " -- misbehave sleep 50 sleep {n}");
  CHECK(reply.status == 4);
  CHECK_FALSE(reply.json().contains("over"));
  CHECK_THAT(reply.err, Has("backstop"));
}

TEST_CASE("a target never waits for input", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 30s", "cat").outcome == Outcome::ok);
  box.run(
      "script -qec 'howbig run --time 30s --max 1 --out r -- sh -c \"read x < /dev/tty\" {n}' "
      "/dev/null");
  CHECK(box.record().probes.at(0).outcome == Outcome::failed);
}

TEST_CASE("endless bytes that are neither lines nor text stay bounded", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 50s --metric 'x=(.+)'", "misbehave babble 64").outcome == Outcome::ok);
  CHECK(fs::file_size(box / "p1/output/1.stdout") < 70'000);
  CHECK(fs::status(box / "p1/output/1.stdout").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(box.probe("--time 200ms", "yes").outcome == Outcome::timeout);
  CHECK(box.probe("--time 50s", R"(sh -c 'printf "out of memory \377\376"; exit 1')").outcome ==
        Outcome::memout);
}

TEST_CASE("odd names and arguments arrive as they are", "[probe]") {
  Sandbox box;
  fs::copy_file(kMisbehave, box / "a) R 1 (b");
  CHECK(box.probe("--cpu-time 100ms", "'./a) R 1 (b' spin 30").outcome == Outcome::cpuout);
  box.probe("--time 30s", R"(printf '[%s]' '' 'a b' '"q"' "it's" '$HOME' '{x}' $'\xff')");
  CHECK(box.read("p2/output/1.stdout") == "[][a b][\"q\"][it's][$HOME][{x}][\xff]");
  CHECK(box.record("p2").header.request.command.back() == "\xff");
  box.probe("--time 30s --env A= --env $'B=x:\"y\xff'",
            R"(sh -c 'printf "[%s]" "${A-unset}" "$B" "$0"')");
  CHECK(box.read("p3/output/1.stdout") == "[][x:\"y\xff][sh]");
}

TEST_CASE("a target inherits no signal state or descriptor", "[probe]") {
  const Sandbox box;
  const std::string start =
      "trap '' HUP USR1 CHLD; exec 7</dev/null; howbig run --time 30s --max 1 --env N={n} ";
  box.run(start + "--out a -- grep -E '^Sig(Blk|Ign)' /proc/self/status");
  CHECK(box.read("a/output/1.stdout") == "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
  box.run(start + "--out b -- ls /proc/self/fd");
  CHECK(box.read("b/output/1.stdout") == "0\n1\n2\n3\n");  // The last is the listing's own.
}

TEST_CASE("an abort dumps no core", "[probe]") {
  const Sandbox box;
  box.run(
      "ulimit -c $(ulimit -Hc); howbig run --time 30s --max 1 --out r -- sh -c 'grep core "
      "/proc/self/limits; exec misbehave touch 50 raise 6' {n}");
  CHECK(box.record().probes.at(0).signal == SIGABRT);
  CHECK(to_integer(split(box.read("r/output/1.stdout"), " ").at(4)).value_or(2) <= 1);
  CHECK_FALSE(fs::exists(box / "core"));
}

TEST_CASE("a run that something else ended is run again, once", "[probe]") {
  Sandbox box;
  SECTION("a signal") {
    box.probe("--time 30s", "sh -c 'test -e once || { touch once; kill -9 $$; }'");
  }
  SECTION("the supervisor's death") {
    box.probe("--time 30s",
              "sh -c 'test -e once || { touch once; setsid sleep 50 & kill -9 $PPID; wait; }'");
  }
  SECTION("a suspend") {
    box.run("LD_PRELOAD=" + built("tests/libsuspending_clock.so") +
            " howbig run --time 30s --max 1 --out p1 -- sh -c 'touch slept' {n}");
  }
  const Record record = box.record("p1");
  REQUIRE(record.probes.size() == 2);
  CHECK(record.probes[0].outcome == Outcome::interrupted);
  CHECK(record.result->status() == "max");
  CHECK(box.survivors().empty());
  CHECK(box.run("howbig run --time 30s -- misbehave raise 15 sleep {n}").status == 4);
}

TEST_CASE("two thousand probes need no more descriptors than one", "[probe]") {
  const Sandbox box;
  CHECK(box.run("ulimit -n 64; howbig run --time 30s --strategy step --tolerance 0 --max 2000 "
                "--quiet -- true {n}")
            .out == "2000\n");
}

TEST_CASE("--prepare is off the budget, shares the scratch folder, and must succeed", "[probe]") {
  Sandbox box;
  const Probe probe = box.probe(
      "--cpu-time 200ms --cwd {dir} --stdin in --prepare 'misbehave spin 0.3; echo {n} > {dir}/in'",
      R"(sh -c 'read n && test "$n {dir}" = "1 $PWD"')");
  CHECK(probe.outcome == Outcome::ok);
  CHECK(probe.prepare_seconds >= 0.3);
  CHECK(probe.files.contains("target.file.in"));
  CHECK_FALSE(fs::exists(box / "p1/scratch"));
  CHECK(box.probe("--time 30s --prepare 'false | cat'", "true").rule == Rule::prepare);
  box.run(
      "howbig run --time 30s --max 1 --keep --out \"it's a \\$(dir)\" --prepare 'touch \"{dir}/a\" "
      "{dir}/b' -- true {n}");
  CHECK(list_folder(box / "it's a $(dir)/scratch/1").size() == 2);
}

TEST_CASE("a target may make itself the leader of a group, as from a shell", "[probe]") {
  CHECK(Sandbox().probe("--time 20", "python3 -c 'import os; os.setpgrp()'").outcome ==
        Outcome::ok);
}

}  // namespace howbig::test
