#include "support/sandbox.hpp"

namespace howbig::test {

constexpr std::int64_t kMiB = 1 << 20;

TEST_CASE("a tiny target reads tiny, however large howbig or the last probe was", "[probe]") {
  const Sandbox box;
  box.run(
      "howbig run --memory 1GiB --sizes 1,2 --out r -- sh -c 'test {n} = 2 || misbehave touch "
      "200'");
  const Record record = box.record();
  CHECK(record.probes.at(0).bytes > 200 * kMiB);
  CHECK(record.probes.at(0).bytes < 210 * kMiB);
#ifndef SANITIZED  // A sanitized supervisor is not small.
  CHECK(record.probes.at(1).bytes < 5 * kMiB);
#endif
}

TEST_CASE("memory that is over budget is caught", "[probe]") {
  Sandbox box;
  SECTION("in a spike") {
    CHECK(box.probe("--memory 60MiB", "misbehave sleep 0.2 touch 61 free -").outcome ==
          Outcome::memout);
  }
  SECTION("among workers") {
    CHECK(box.probe("--memory 250MB", "misbehave workers 4 touch 100 sleep 30").outcome ==
          Outcome::memout);
  }
  SECTION("when a child unshares pages") {
    CHECK(box.probe("--memory 200MiB", "misbehave touch 120 workers 1 sleep 0.1 rewrite - sleep 30")
              .outcome == Outcome::memout);
  }
}

TEST_CASE("memory that only looks large fits", "[probe]") {
  Sandbox box;
  box.run("head -c 300M /dev/zero > big");
  const std::string command =
      GENERATE("misbehave touch 120 workers 3 sleep 0.3", "misbehave reserve 100000 touch 10",
               "cksum big", "misbehave behead - touch 120 workers 3 sleep 0.3");
  CHECK(box.probe("--memory 200MiB", command).outcome == Outcome::ok);
}

TEST_CASE("the pages of mapped files count, each once", "[probe]") {
  Sandbox box;
  box.run("for f in a b c; do head -c 70M /dev/zero > $f; done");
  const std::string command = GENERATE("misbehave map a", "misbehave workers 3 map a sleep 0.3");
  const Probe probe = box.probe("--memory 100MiB", command);
  CHECK(probe.outcome == Outcome::ok);
  CHECK(probe.bytes > 70 * kMiB);
  CHECK(probe.bytes < 80 * kMiB);
  CHECK(box.probe("--memory 100MiB", "misbehave map a map b").outcome == Outcome::memout);
  CHECK(box.probe("--memory 100MiB", "sh -c 'misbehave map b sleep 9 & misbehave map c sleep 9'")
            .outcome == Outcome::memout);
}

TEST_CASE("a stranger that maps the same file takes no share of it", "[probe]") {
  Sandbox box;
  box.run("head -c 70M /dev/zero > a; misbehave map a create mapped sleep 50 &");
  REQUIRE(eventually([&] { return fs::exists(box / "mapped"); }));
  CHECK(box.probe("--memory 100MiB", "misbehave workers 2 map a touch 20 sleep 9").outcome ==
        Outcome::memout);
}

TEST_CASE("workers whose main threads have ended count", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--memory 100MiB", "misbehave workers 4 behead - touch 60 sleep 9").outcome ==
        Outcome::memout);
}

TEST_CASE("polls stay frequent however large the tree is", "[probe]") {
  Sandbox box;
  // The supervisor goes to sleep once after each poll. Forty are due.
  box.script("target", R"(naps() { awk '/^voluntary/ { print $2 }' /proc/$PPID/status; }
misbehave workers 200 sleep 50 &
sleep 3; before=$(naps); sleep 4; echo howbig: polls=$(($(naps) - before)))");
  CHECK(box.probe("--memory 1GiB", "./target").used().at("polls") >= 10);
}

TEST_CASE("a memory search ends where the memory does", "[probe]") {
  const Sandbox box;
  const Json result = box.run("howbig run --memory 128MiB --json -- misbehave touch {n}").json();
  CHECK(result["limited_by"] == "memory");
  CHECK(result["largest"] >= 120);
  CHECK(result["largest"] < 128);
}

}  // namespace howbig::test
