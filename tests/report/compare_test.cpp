#include "support/example_study.hpp"

namespace howbig::test {

TEST_CASE("a kernel's search is reproduced from a copy, and every change is named", "[report]") {
  const Sandbox box;
  box.run("mkdir old; cp $(which tiny_kernel) old/kernel");
  const std::string run = "howbig run --limit seconds=1ms --tolerance 0 --out ../";
  REQUIRE(box.run("cd old; " + run + "a --threads 1 -- $PWD/kernel {n}").out == "1000\n");
  box.run("mv old new");
  CHECK_THAT(box.run("howbig reproduce a").err, Has("--root"));

  SECTION("no change") {
    const Reply reply = box.run("howbig reproduce a --root new --out b");
    CHECK(reply.status == 0);
    CHECK_THAT(reply.out, Has("1000 -> 1000") && Has("checksum, checksum_mixed") && !Has("order") &&
                              !Has("not comparable"));
    CHECK(box.record("b").probes.size() == 2);
  }
  SECTION("one bit") {
    const Reply reply = box.run("FAULT=bit howbig reproduce a --root new");
    CHECK(reply.status == 1);
    CHECK_THAT(reply.out, Has("n=1000: checksum, checksum_mixed differ"));
  }
  SECTION("a negated result, which the plain fold misses") {
    const Reply reply = box.run("FAULT=negate howbig reproduce a --root new");
    CHECK(reply.status == 1);
    CHECK_THAT(reply.out, Has("n=1000: checksum_mixed differs"));
  }
  SECTION("a rebuilt binary") {
    const Reply reply = box.run("echo >> new/kernel; howbig reproduce a --root new");
    CHECK(reply.status == 0);
    CHECK_THAT(reply.out, Has("target.executable: "));
  }
  SECTION("a thread cap") {
    box.run("cd new; " + run + "b --threads 2 -- $PWD/kernel {n}");
    CHECK_THAT(box.run("howbig compare a b").out,
               Has("process.threads: 1 -> 2") && Has("not comparable"));
    CHECK(box.run("howbig compare a b --json --ignore 'process.*'").json()["comparable"] == true);
    CHECK(box.run("howbig compare a b --json --facts 'host.*'").json()["comparable"] == true);
  }
}

TEST_CASE("--allow gates a shrinking bound, and --agree a metric", "[report]") {
  const Sandbox box;
  const std::string run =
      " howbig run --limit work=100 --tolerance 0 --out $EXTRA -- sh -c 'echo howbig: work=$(({n} "
      "+ EXTRA)) >&2'";
  box.run("export EXTRA=0;" + run + "; EXTRA=5;" + run);
  CHECK(box.run("howbig compare 0 5 --allow 5%").status == 0);
  CHECK(box.run("howbig compare 0 5 --allow 4%").status == 1);
  CHECK(box.run("howbig compare 5 0 --allow 0%").status == 0);
  CHECK_THAT(box.run("howbig compare 0 5").out, Has("work differs: 1 -> 6"));
  CHECK(box.run("howbig compare 0 5 --agree work").status == 1);
}

TEST_CASE("on the same machine, reproduce allows a bound to shrink by a fifth", "[report]") {
  const Sandbox box;
  box.run(
      "K=100 howbig run --limit work=1e5 --out r -- sh -c 'echo howbig: work=$(({n} * K)) >&2'");
  CHECK(box.run("K=110 howbig reproduce r").status == 0);
  const Reply reply = box.run("K=10000 howbig reproduce r");
  CHECK(reply.status == 1);
  CHECK_THAT(reply.out, Has("shrank by more than --allow 20%"));
  CHECK(box.run("K=200 howbig reproduce r --allow 60%").status == 0);
  CHECK(
      box.run(R"(sed -i 's/"host.cores":{"value":/&99/' r/journal.jsonl; K=200 howbig reproduce r)")
          .status == 0);
  CHECK_THAT(box.run("howbig compare r r --agree wrok").out,
             Has("wrok: reported at no common size"));
}

TEST_CASE("reproduce --only judges only what it ran", "[report]") {
  const Sandbox box;
  write_example_study(box);
  box.run("howbig study s/paper.toml --out r");
  const Reply reply = box.run("howbig reproduce r --only ring.new.search --allow 5%");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.out, Has("50 -> 50") && !Has("old"));
}

TEST_CASE("a copy is reproduced with the copy's files", "[report]") {
  const Sandbox box;
  box.script("mine/model", "echo $0 $PWD >> $HOME/calls; echo howbig: work=$1");
  box.write("mine/input", "x");
  box.run(
      "cd mine; howbig run --limit work=9 --prepare \"cat $PWD/input\" --out r -- $PWD/model {n}; "
      "cd ..; cp -r mine 'their copy'; rm calls");
  SECTION("from inside it or outside") {
    CHECK(box.run(GENERATE("cd their*; howbig reproduce r", "howbig reproduce their*/r")).status ==
          0);
    CHECK_THAT(box.read("calls"), Has("their copy/model") && !Has("mine"));
  }
  SECTION("a record without its files asks where they are") {
    CHECK_THAT(box.run("mv their*/r alone; howbig reproduce alone").err, Has("--root"));
    CHECK_FALSE(fs::exists(box / "calls"));
  }
}

}  // namespace howbig::test
