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
      "memfd - sleep 0.2 write 24", "memfd - share 24 sleep 0.2", "create @/f write 24",
      "create @/f allocate 24", "create @/f share 24 close -",
      "create @/f unlink @/f write 24 sleep 0.3", "create @/f write 24 map @/f workers 2 sleep 0.3",
      "behead - memfd - write 24 sleep 0.3", "segment 24 sleep 0.3", "segment 24 free - sleep 0.3",
      "shell 'for i in $(seq 24); do head -c 1M /dev/zero > @/$i; done'");
  const Probe probe = box.probe("--memory 40MiB", shm("misbehave " + steps));
  CHECK(probe.outcome == Outcome::ok);
  CHECK(mebibytes(probe) >= 24);
}

TEST_CASE("files in memory add to the rest while they exist", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const auto outcome = [&](const std::string& steps) {
    return box.probe("--memory 40MiB", shm("misbehave " + steps)).outcome;
  };
  CHECK(outcome("memfd - write 24 touch 24 sleep 9") == Outcome::memout);
  CHECK(outcome("segment 24 free - segment 24 sleep 9") == Outcome::memout);
  CHECK(outcome("memfd - write 24 close - sleep 0.3 touch 24 sleep 0.1") == Outcome::ok);
  CHECK(outcome("create @/f write 24 close - unlink @/f sleep 0.3 touch 24") == Outcome::ok);
}

TEST_CASE("a file that each probe writes again counts each time", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const std::string command =
      shm(GENERATE("misbehave create @/f write 24", "misbehave open @/f write 24"));
  box.run(shm("misbehave create @/f write 32"));
  for (int run = 0; run < 2; ++run) {
    const Probe probe = box.probe("--memory 40MiB", command);
    CHECK(probe.outcome == Outcome::ok);
    CHECK(mebibytes(probe) >= 24);
  }
}

TEST_CASE("a probe's own folders count where they are in memory", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const std::string run =
      GENERATE("TMPDIR=@ howbig run -- sh -c 'head -c {n}M /dev/zero > $TMPDIR/f'",
               "howbig run --out @/r -- misbehave create {dir}/f write {n}");
  CHECK(box.run(shm(replace_all(run, " run ", " run --memory 24MiB --sizes 8,32 "))).out == "8\n");
}

TEST_CASE("files in memory that are not the target's doing are free", "[probe]") {
  Sandbox box;
  const SharedFolder shm;
  const std::string budget = "--memory 16MiB";
  SECTION("those of --prepare") {
    const std::string command = GENERATE("cksum @/f", "misbehave append @/f write 1 sleep 0.1",
                                         "misbehave open @/f write 32");
    CHECK(box.probe(budget + shm(" --prepare 'misbehave create @/f write 32'"), shm(command))
              .outcome == Outcome::ok);
  }
  SECTION("what an old one held") {
    box.run(shm("misbehave create @/f write 32"));
    CHECK(box.probe(budget, shm("misbehave append @/f write 1 sleep 0.1")).outcome == Outcome::ok);
  }
  SECTION("a stranger's") {
    const std::string steps =
        GENERATE("create @/f write 32 close -", "memfd - write 32", "segment 32");
    box.run(shm("(until test -e began; do sleep 0.01; done; misbehave " + steps +
                " create done sleep 50) &"));
    CHECK(
        box.probe(budget, "sh -c 'touch began; until test -e done; do sleep 0.2; done'").outcome ==
        Outcome::ok);
  }
}

}  // namespace howbig::test
