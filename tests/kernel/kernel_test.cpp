#include <howbig/fixtures.hpp>

#include "support/sandbox.hpp"

namespace howbig::test {

using namespace kernel;

TEST_CASE("inputs are the same bits everywhere", "[kernel]") {
  SplitMix64 published(1234567);
  CHECK(published.next() == 6457827717110365317U);
  CHECK(published.next() == 3203168211198807973U);
  // Worked out apart from this code, in Python.
  SplitMix64 random(1);
  const Checksum sum = checksum(random_spd(20, random, 0.5));
  CHECK(sum.plain() == 2685452041503088767U);
  CHECK(sum.mixed() == 16482416919253575007U);
}

TEST_CASE("a checksum sees the shape, the last bit and, in its second fold, paired signs",
          "[kernel]") {
  CHECK(Checksum().plain() == 1469598103934665603U);
  CHECK(checksum(Matrix(2, 3)) != checksum(Matrix(3, 2)));
  CHECK(checksum(Vector{0.0}).plain() != checksum(Vector{-0.0}).plain());
  CHECK(checksum(Vector{1, 2}).plain() == checksum(Vector{-1, -2}).plain());
  CHECK(checksum(Vector{1, 2}).mixed() != checksum(Vector{-1, -2}).mixed());
}

TEST_CASE("a kernel that works in place gets a fresh copy each time", "[kernel]") {
  const Vector input{1, 2};
  int calls = 0;
  const Timing timing =
      measure_in_place(input, [&](Vector& values) { values[0] += 1, ++calls; }, 3);
  CHECK(calls == 3);
  CHECK(timing.checksum == checksum(Vector{2, 2}));
  CHECK_THROWS_WITH(
      measure(input, [&](const Vector&) { return ++calls; }, 2), Has("different results"));
  CHECK(report_line({1.5, {}}) ==
        "howbig: seconds=1.500000000 checksum=14650fb0739d0383 checksum_mixed=14650fb0739d0383\n");
}

TEST_CASE("a fixture is made once, read back exactly, and trusted only if it agrees", "[kernel]") {
  const Sandbox box;
  const Case spd{"a", Case::Kind::spd, 7, 12};
  const Registry registry(1, {spd});
  CHECK(load(registry, "a", box / "f") == spd.generate());
  CHECK(load(registry, "a", box / "f") == spd.generate());
  CHECK(list_folder(box / "f").size() == 1);

  CHECK_THROWS_WITH(load(Registry(2, {spd}), "a", box / "f"), Has("dataset_version is 1"));
  CHECK_THROWS_WITH(load(Registry(1, {{"a", Case::Kind::spd, 8, 12}}), "a", box / "f"),
                    Has("seed"));
  CHECK_THROWS_WITH(load(Registry(1, {{"a", Case::Kind::spd, 7, 13}}), "a", box / "f"),
                    Has("shape"));
  const std::string text = box.read("f/a.json");
  box.write("f/a.json", replace_all(text, "\"values\":[", "\"values\":[-"));
  CHECK_THROWS_WITH(load(registry, "a", box / "f"), Has("checksum"));
  box.write("f/a.json", text.substr(0, 100));
  CHECK_THROWS_AS(load(registry, "a", box / "f"), FixtureError);
  CHECK_THROWS_AS(registry.at("b"), std::out_of_range);
}

}  // namespace howbig::test
