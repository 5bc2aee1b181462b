// The sizes are above that of a sanitized supervisor, and below a container's 64 MiB of /dev/shm.
#include "base/error.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

// A folder of the test's own in /dev/shm, which "@" in a command stands for.
class SharedFolder {
 public:
  SharedFolder() {
    if (::mkdtemp(path_.data()) == nullptr) refuse_errno("cannot create {}", path_);
  }
  ~SharedFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  std::string operator()(const std::string& text) const { return replace_all(text, "@", path_); }

 private:
  std::string path_ = "/dev/shm/howbig-test-XXXXXX";
};

double mebibytes(const Probe& probe) {
  return static_cast<double>(probe.bytes.value_or(0)) / (1 << 20);
}

}  // namespace

TEST_CASE("files in memory count once, mapped or not", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const std::string steps = GENERATE(
      "memfd - write 8 sleep 0.4 write 48", "memfd - share 56 sleep 0.2", "create @/f write 56",
      "create @/f allocate 56 sleep 0.2", "memfd - share 56 share 56 sleep 0.3",
      "create @/f share 56 close -", "create @/f unlink @/f write 56 sleep 0.3",
      "create @/f write 56 map @/f workers 2 sleep 0.3", "behead - memfd - write 56 sleep 0.3",
      "segment 56 sleep 0.3", "segment 56 free - sleep 0.3",
      "shell 'for i in $(seq 56); do head -c 1M /dev/zero > @/$i; done'");
  const Probe probe = box.probe("--memory 90MiB", shm("misbehave " + steps));
  CHECK(probe.outcome == Outcome::ok);
  CHECK(mebibytes(probe) >= 56);
}

TEST_CASE("files in memory add to the rest while they exist", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const auto outcome = [&](const std::string& steps) {
    return box.probe("--memory 90MiB", shm("misbehave " + steps)).outcome;
  };
  CHECK(outcome("memfd - write 56 touch 56 sleep 9") == Outcome::memout);
  CHECK(outcome("segment 56 free - segment 56 sleep 9") == Outcome::memout);
  CHECK(outcome("memfd - write 56 close - sleep 0.3 touch 56 sleep 0.1") == Outcome::ok);
  CHECK(outcome("create @/f write 56 close - unlink @/f sleep 0.3 touch 56") == Outcome::ok);
}

TEST_CASE("a spike adds to the files that were held all the while", "[probe]") {
  Sandbox box;
  const Probe probe =
      box.probe("--memory 1GiB", "misbehave memfd - write 56 sleep 0.6 touch 24 free - sleep 0.6");
  CHECK(mebibytes(probe) >= 78);
  CHECK(mebibytes(probe) < 90);
}

TEST_CASE("an overrun that rests on a file of unknown authorship is run again", "[probe]") {
  const Sandbox box;
  const SharedFolder shm;
  // Nothing holds these open for long enough to be seen with many of them.
  box.script("target",
             shm("for i in $(seq 300); do head -c 192K /dev/zero > @/$$.$i; done; sleep 9"));
  box.run("howbig run --memory 48MiB --max 1 --out r -- ./target {n}");
  const std::vector<Probe> probes = box.record().probes;
  REQUIRE(probes.size() >= 2);
  CHECK(probes[0].rule == Rule::crowded);
  CHECK(probes[1].outcome == Outcome::memout);
}

TEST_CASE("a file that each probe writes again counts each time", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const std::string command =
      shm(GENERATE("misbehave create @/f write 56", "misbehave open @/f write 56"));
  box.run(shm("misbehave create @/f write 60"));
  for (int run = 0; run < 2; ++run) {
    const Probe probe = box.probe("--memory 90MiB", command);
    CHECK(probe.outcome == Outcome::ok);
    CHECK(mebibytes(probe) >= 56);
  }
}

TEST_CASE("a file that is partly written over, and then grows, counts for both", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  box.run(shm("misbehave create @/f write 44"));
  const std::string steps = "open @/f write 36 sleep 0.3 append @/f write 12 sleep 0.3";
  CHECK(mebibytes(box.probe("--memory 90MiB", shm("misbehave " + steps))) >= 48);
}

TEST_CASE("a probe's own folders count where they are in memory", "[probe]") {
  const Sandbox box;
  const SharedFolder shm;
  const std::string target =
      " --memory 80MiB --sizes 8,56 -- sh -c 'head -c {n}M /dev/zero > $0/f; misbehave touch 50 "
      "sleep 0.5' ";
  CHECK(box.run(shm("howbig run --out @/r" + target + "{dir}; rm -r @/r")).out == "8\n");
  CHECK(box.run(shm("TMPDIR=@ howbig run" + replace_all(target, "$0", "$TMPDIR"))).out == "8\n");
}

TEST_CASE("files in memory that are not the target's doing are free", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const auto fits = [&](const std::string& options, const std::string& steps) {
    return box.probe(shm("--memory 75MiB " + options), shm("misbehave touch 56 " + steps))
               .outcome == Outcome::ok;
  };
  SECTION("those of --prepare") {
    const std::string steps = GENERATE("workers 1 shell 'cksum @/f'",
                                       "append @/f write 1 sleep 0.1", "open @/f write 32");
    CHECK(fits("--prepare 'misbehave create @/f write 32'", steps));
  }
  SECTION("what an old one held") {
    box.run(shm("misbehave create @/f write 32"));
    CHECK(fits("", "append @/f write 1 sleep 0.1"));
    for (const std::string change : {"touch @/f", "echo >> @/f", "exec 3>> @/f; echo >&3"}) {
      CHECK(fits("", "workers 1 shell '" + change + "; cat @/f @/f | cksum; sleep 0.1'"));
    }
  }
  SECTION("what a stranger allocates while the target computes") {
    box.run(shm(
        "(for i in $(seq 9); do misbehave create @/f allocate 32 sleep 0.02 unlink @/f; done) &"));
    CHECK(fits("", "spin 0.4"));
  }
  SECTION("a stranger's") {
    const std::string steps =
        GENERATE("create @/f write 32 close -", "memfd - write 32", "segment 32");
    box.run(shm("(until test -e began; do sleep 0.01; done; misbehave " + steps +
                " create done sleep 50) &"));
    CHECK(fits("",
               "workers 1 shell 'sleep 0.2; touch began; until test -e done; do sleep 0.2; done'"));
  }
}

TEST_CASE("an old file that is emptied and filled again through mappings counts whole", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  box.write("fill.py", R"(import mmap, sys
with open(sys.argv[1], 'w+b') as file:
    file.truncate(64 << 20)
    for i in range(64):
        with mmap.mmap(file.fileno(), 1 << 20, offset=i << 20) as window:
            window[:] = bytes(1 << 20)
)");
  for (const std::string before : {"4", "16", "64"}) {
    box.run(shm("misbehave create @/f write " + before));
    CHECK(box.probe("--memory 1GiB", shm("python3 fill.py @/f")).bytes > 64 << 20);
  }
}

}  // namespace howbig::test
