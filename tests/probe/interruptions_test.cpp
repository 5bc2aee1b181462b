#include "base/clock.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

// Its first run writes down its own id, its child's and the supervisor's, and waits to be let go.
constexpr const char* kHeldTarget = R"(test -e ids && exit
sh -c 'until test -e go; do sleep 0.02; done' &
echo $$ $! $PPID $TMPDIR > new; mv new ids
wait
head -c $1 /dev/zero)";

struct HeldRun {
  HeldRun(const Sandbox& box, const std::string& arguments)
      : howbig(box.start("exec howbig run " + arguments)) {
    REQUIRE(eventually([&] { return fs::exists(box / "ids"); }));
    const std::string text = box.read("ids");
    const auto words = split(text, " \n");
    const auto id = [&](std::size_t at) {
      return static_cast<pid_t>(to_integer(words.at(at)).value_or(0));
    };
    ids = {{"howbig", howbig}, {"target", id(0)}, {"child", id(1)}, {"supervisor", id(2)}};
    temporary = words.at(3);
  }
  void signal(std::string_view names, int signal) const {
    for (const std::string_view name : split(names, " ")) {
      REQUIRE(ids.at(std::string(name)) > 1);
      ::kill(ids.at(std::string(name)), signal);
    }
  }

  pid_t howbig;
  std::map<std::string, pid_t> ids;
  fs::path temporary;
};

bool runs(const Sandbox& box, pid_t pid) { return std::ranges::contains(box.survivors(), pid); }

}  // namespace

TEST_CASE("a run that was paused is run again", "[probe]") {
  const Sandbox box;
  box.script("target", kHeldTarget);
  const std::string who =
      GENERATE("supervisor", "target", "child", "howbig supervisor target child");
  const HeldRun run(box, "--time 50s --max 1 --out r -- ./target {n}");
  run.signal(who, SIGSTOP);
  wait_for({}, 0.6);
  run.signal(who, SIGCONT);
  box.write("go", "");
  CHECK(Sandbox::finish(run.howbig) == 0);
  CHECK(box.record().probes.at(0).rule == Rule::paused);
  CHECK(box.record().probes.back().outcome == Outcome::ok);
}

TEST_CASE("a pause of howbig alone matters only if the target's output had to wait", "[probe]") {
  const Sandbox box;
  box.script("target", kHeldTarget);
  const bool talkative = GENERATE(false, true);
  const HeldRun run(box, fmt::format("--time 50s --sizes {} --out r -- ./target {{n}}",
                                     talkative ? 5'000'000 : 5));
  run.signal("howbig", SIGSTOP);
  box.write("go", "");
  wait_for({}, 1);
  run.signal("howbig", SIGCONT);
  CHECK(Sandbox::finish(run.howbig) == 0);
  CHECK(box.record().probes.at(0).rule == (talkative ? std::optional(Rule::paused) : std::nullopt));
}

TEST_CASE("a pause before the target starts spoils nothing", "[probe]") {
  Sandbox box;
  const Probe probe = box.probe(
      "--time 30s --prepare '(sleep 0.3; kill -CONT $PPID) & kill -STOP $PPID; wait'", "true");
  CHECK(probe.outcome == Outcome::ok);
}

TEST_CASE("a target may stop its own children", "[probe]") {
  const Sandbox box;
  box.script("target", "sleep 0.1 & kill -STOP $!; sleep 0.3; kill -CONT $!; wait");
  CHECK(box.run("howbig run --time 30s --max 3 --strategy step --out r -- ./target {n}").out ==
        "3\n");
}

TEST_CASE("a run that says that the disk is full has not failed", "[probe]") {
  const Sandbox box;
  box.script("write", "test -e room || LC_ALL=C cat $0 > /dev/full");
  const std::string arguments = GENERATE("--prepare ./write -- true {n}", "-- ./write {n}");
  CHECK(box.run("howbig run --time 30s --max 1 --out r " + arguments).status == 4);
  CHECK(box.record().probes.at(0).rule == Rule::disk);
  CHECK(box.run("touch room; howbig resume r").out == "1\n");
}

TEST_CASE("TMPDIR is short, private, the user's choice, and removed", "[probe]") {
  const Sandbox box;
  box.script("target", R"(stat -c %a $TMPDIR; dirname $TMPDIR; ls $TMPDIR
mkdir $TMPDIR/locked; touch $TMPDIR/locked/f; chmod 500 $TMPDIR/locked)");
  box.run(
      "mkdir t; TMPDIR=t howbig run --time 30s --max 1 --keep --prepare 'touch $TMPDIR/made' --out "
      "r -- ./target {n}");
  CHECK(box.read("r/output/1.stdout") == fmt::format("700\n{}\nmade\n", (box / "t").string()));
  CHECK(list_folder(box / "t").empty());
  CHECK(box.run("TMPDIR=/absent howbig run --time 30s --max 1 -- sh -c mktemp {n}").out == "1\n");
}

TEST_CASE("Python's multiprocessing works under a long --out or TMPDIR", "[probe]") {
  const Sandbox box;
  if (box.run("python3 -c 'import multiprocessing'").status != 0) {
    WARN("skipped: there is no Python");
    return;
  }
  CHECK(box.run("howbig run --time 50s --max 1 --out " + std::string(120, 'r') +
                " -- python3 -c 'import multiprocessing; multiprocessing.Manager().list()' {n}")
            .out == "1\n");
  std::string folder = box / "t";
  folder.resize(std::max<std::size_t>(folder.size(), GENERATE(61U, 62U, 75U)), 't');
  CHECK(box.run(fmt::format("mkdir {0}; TMPDIR={0} howbig run --time 50s --max 1 -- python3 -c "
                            "'import multiprocessing; multiprocessing.Manager().list()' {{n}}",
                            folder))
            .out == "1\n");
}

TEST_CASE("TMPDIR goes when howbig is killed", "[probe]") {
  const Sandbox box;
  box.script("target", kHeldTarget);
  const HeldRun run(box, "--time 50s --max 1 --out r -- ./target {n}");
  CHECK(is_folder(run.temporary));
  run.signal("howbig", SIGKILL);
  Sandbox::finish(run.howbig);
  CHECK(eventually([&] { return !fs::exists(run.temporary); }));
}

TEST_CASE("what outlives howbig and its supervisor is gone before the resume", "[probe]") {
  const Sandbox box;
  box.script("target", R"(if test -e ids; then
  read first child rest < ids
  test -e copied -a ! -e killed || ! grep -qs '^State:.[RSD]' /proc/$child/status
  exit
fi
setsid env -i HOWBIG_SANDBOX=$HOWBIG_SANDBOX sh -c 'touch ready; exec sleep 50' &
until test -e ready; do sleep 0.02; done
echo $$ $! $PPID $TMPDIR > new; mv new ids
wait)");
  const HeldRun run(box, "--time 50s --max 1 --out r -- ./target {n}");
  CHECK(box.run("cp -r r copy; touch copied; howbig resume copy").out == "1\n");
  CHECK(box.run("howbig resume r").status == 2);
  CHECK(is_folder(run.temporary));

  run.signal("howbig supervisor", SIGSTOP);
  run.signal("supervisor howbig", SIGKILL);
  Sandbox::finish(run.howbig);
  CHECK(runs(box, run.ids.at("child")));
  CHECK(box.run("touch killed; mv r moved; howbig resume moved").out == "1\n");
  CHECK_FALSE(runs(box, run.ids.at("child")));
  CHECK_FALSE(fs::exists(run.temporary));
}

TEST_CASE("a pipe is refused as --stdin", "[probe]") {
  const Sandbox box;
  const std::string input =
      GENERATE("pipe", "/dev/stdin", "pipe --prepare true", "{dir}/p --prepare 'mkfifo {dir}/p'");
  const Reply reply =
      box.run("mkfifo pipe; echo | timeout -s KILL 30 howbig run --time 1s --stdin " + input +
              " -- cat - {n}");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("is a pipe"));
}

}  // namespace howbig::test
