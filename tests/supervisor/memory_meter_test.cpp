#include "supervisor/memory_meter.hpp"

#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

constexpr double kMiB = 1 << 20;

MemoryMeter meter_with(double limit, bool finishes_readings = true) {
  return {limit, {{}, false}, [=] { return finishes_readings; }};
}

// Made up, with an id that no process has.
ProcessUsage holding(double mebibytes) {
  constexpr pid_t kNobody = 1 << 30;
  return {.pid = kNobody, .thread = kNobody, .resident_bytes = mebibytes * kMiB};
}

// A real tree that has done these steps, and sleeps.
struct Sleepers {
  explicit Sleepers(const std::string& steps, double resident_mebibytes)
      : root(box.start("exec misbehave " + steps + " sleep 30")) {
    REQUIRE(eventually([&] {
      tree = descendants();
      double resident = 0;
      for (const ProcessUsage& process : tree) resident += process.resident_bytes;
      return resident >= resident_mebibytes * kMiB && std::ranges::none_of(tree, is_active);
    }));
  }
  ~Sleepers() {
    ::kill(-root, SIGKILL);
    Sandbox::finish(root);
  }

  Sandbox box;
  pid_t root;
  ProcessTree tree;
};

}  // namespace

TEST_CASE("the memory meter follows one process, and keeps its peak", "[probe]") {
  MemoryMeter meter = meter_with(50 * kMiB);
  for (const double mebibytes : {10, 80, 30}) {
    meter.sample({holding(mebibytes)});
    CHECK(meter.current() == mebibytes * kMiB);
  }
  meter.note_high_water(60 * kMiB);
  CHECK(meter.peak() == 80 * kMiB);
  meter.note_high_water(90 * kMiB);
  meter.finish();
  CHECK(meter.peak() == 90 * kMiB);
}

TEST_CASE("a sum of resident sizes is never proof of an overrun", "[probe]") {
  MemoryMeter meter = meter_with(50 * kMiB, GENERATE(true, false));
  for (int sample = 0; sample < 3; ++sample) {
    meter.sample({holding(40), holding(40)});
    CHECK(meter.current() <= 50 * kMiB);
    CHECK(meter.peak() == 40 * kMiB);
  }
}

TEST_CASE("the memory meter counts each page once", "[probe]") {
  const auto [steps, mebibytes] = GENERATE(table<std::string, double>(
      {{"touch 40 workers 2", 40}, {"touch 40 workers 2 rewrite 0", 120}}));
  MemoryMeter meter = meter_with(HUGE_VAL);
  const Sleepers sleepers(steps, 120);
  meter.sample(sleepers.tree);
  CHECK(meter.peak() >= mebibytes * kMiB);
  CHECK(meter.peak() < (mebibytes + 8) * kMiB);
}

TEST_CASE("pages that workers keep mapping and unmapping count once", "[probe]") {
  const Sandbox box;
  const pid_t root =
      box.start("exec misbehave create f write 32 workers 3 remap f remap f remap f");
  double most = 0;
  while (is_alive(root)) {
    most = std::max(most, *bytes_counted_once(descendants(), {}, [] { return true; }));
  }
  CHECK(Sandbox::finish(root) == 0);
  CHECK(most < 40 * kMiB);
}

TEST_CASE("the memory meter adds a file in memory to the pages", "[probe]") {
  MemoryMeter meter = meter_with(HUGE_VAL);
  const Sleepers sleepers("memfd 0 write 30 touch 20", 20);
  CHECK(eventually([&] {
    meter.sample(sleepers.tree);
    return meter.peak() >= 50 * kMiB;
  }));
  CHECK(meter.peak() < 58 * kMiB);
}

}  // namespace howbig::test
