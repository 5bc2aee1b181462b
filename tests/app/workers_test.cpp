// One search with two workers on this machine, which must have two CPUs.
#include <algorithm>
#include <csignal>
#include <random>
#include <set>

#include "base/clock.hpp"
#include "base/process_tree.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

struct Pair {
  Sandbox box;

  // Its work is its size, and the bound is 300.
  Reply search(const std::string& script, const std::string& options = "--jobs 2") const {
    box.script("tool", script + "\necho howbig: work=$1");
    return box.run("howbig run --limit work=300 --tolerance 0 --out r --resume " + options +
                   " -- ./tool {n}");
  }

  std::ptrdiff_t probes_in_company() const {
    return std::ranges::count(box.record().probes, true, &Probe::beside_others);
  }
};

}  // namespace

TEST_CASE_METHOD(Pair, "probes side by side have CPUs of their own", "[app]") {
  const Reply reply = search("sleep 0.02; echo howbig: on=$(taskset -pc $$ | cut -d: -f2 | xargs)");
  REQUIRE(reply.out == "300\n");
  CHECK(probes_in_company() > 1);
  std::set<std::string> seats;
  for (const Probe& probe : box.record().probes) {
    seats.insert(probe.cpus);
    if (probe.counts()) CHECK(to_text(probe.metrics.at("on")).contains(probe.cpus.substr(0, 1)));
  }
  CHECK(seats.size() == 2);
  CHECK(box.survivors().empty());
  CHECK_FALSE(fs::exists(box / "r/scratch"));
}

TEST_CASE_METHOD(Pair, "probes side by side have GPUs of their own", "[app]") {
  box.script("tool", "sleep 0.02; echo howbig: work=$1; echo howbig: gpu=$CUDA_VISIBLE_DEVICES");
  const std::string run =
      "LD_LIBRARY_PATH=" + built("tests/nvml") + " howbig run --limit work=300 --jobs 2 ";
  REQUIRE(box.run(run + "--gpu 1,0 --out r -- ./tool {n}").status == 0);
  std::set<std::string> gpus;
  for (const Probe& probe : box.record().probes) {
    if (!probe.counts()) continue;
    CHECK(to_text(probe.metrics.at("gpu")) == probe.gpus);
    gpus.insert(probe.gpus);
  }
  CHECK(gpus == std::set<std::string>{"0", "1"});
  CHECK_THAT(box.run(run + "--gpu 0 -- ./tool {n}").err, Has("GPU(s) of its own"));
}

TEST_CASE_METHOD(Pair, "more workers than the machine can seat are refused at once", "[app]") {
  CHECK_THAT(search("", "--jobs 256").err, Has("CPU(s) of its own"));
  CHECK_THAT(search("", "--jobs 2 --memory 90%").err, Has("memory budgets come to"));
  CHECK_THAT(search("", "--jobs 0").err, Has("from 1 to 256"));
  CHECK_FALSE(fs::exists(box / "r"));
}

TEST_CASE_METHOD(Pair, "a target that others slow down gets the bound that it has alone", "[app]") {
  // From size 40 on, it hangs if it ever sees another probe.
  box.script("tool",
             "[ $1 -le 100 ] || exec sleep 9\n"
             "for i in 1 2 3 4; do [ $1 -lt 40 ] || [ $(ls r/scratch | wc -l) = 1 ] || exec sleep "
             "9; sleep 0.005; done");
  const Reply reply =
      box.run("howbig run --time 0.5s --tolerance 20% --jobs 2 --out r --json -- ./tool {n}");
  CHECK(reply.json()["over"] > 100);
  CHECK(probes_in_company() > 0);
  CHECK_FALSE(box.record().probe_at(reply.json()["over"].get<Size>(), false)->beside_others);
}

TEST_CASE_METHOD(Pair, "no two probes share a file that they write", "[app]") {
  const std::string file = GENERATE("in.txt", "made/in.txt", "old/in.txt");
  const std::string then = GENERATE("", "rm -r made $f");
  make_folder(box / "old");
  const Reply reply = search(fmt::format(
      "f={}; mkdir -p made; echo $1 >$f; sleep 0.01; set -- $(cat $f); {}", file, then));
  CHECK(reply.out == "300\n");
  CHECK_THAT(reply.err, Has("one at a time"));
  CHECK(probes_in_company() == 0);
}

TEST_CASE_METHOD(Pair, "a file that only larger sizes write gives no wrong answer", "[app]") {
  const std::string file = GENERATE_REF(
      as<std::string>(), "spill", "/dev/shm/" + (box / "x").parent_path().filename().string());
  const std::string runs = GENERATE("1", "3");
  const Reply reply = search(
      fmt::format("if [ $1 -gt 250 ]; then echo $1 >{0}; sleep 0.05; set -- $(cat {0}); fi", file),
      "--jobs 2 --runs " + runs);
  fs::remove(box / file);
  CHECK(reply.out == "300\n");
  CHECK_THAT(reply.err, Has("was written while several probes ran"));
  CHECK_FALSE(box.record().probe_at(300, true)->is_crowded());
  CHECK_FALSE(box.record().probe_at(301, false)->is_crowded());
}

TEST_CASE_METHOD(Pair, "nor does one that is named after a rounded size", "[app]") {
  const Reply reply =
      search("f=in_$(($1 < 8 ? $1 + 1000 : $1 / 8)); echo $1 >$f; sleep 0.05; set -- $(cat $f)");
  CHECK(reply.out == "300\n");
  CHECK_FALSE(box.record().probe_at(300, true)->beside_others);
  CHECK(box.run("howbig reproduce r --out again").status == 0);
}

TEST_CASE_METHOD(Pair, "files with made-up names are not shared", "[app]") {
  // Written once: if another probe ended between two writes, either might have been its own.
  // And without digits, one of which might be the size.
  const Reply reply = search(": >$(mktemp -u run.XXXXXXXXXX | tr 0-9 a-j); sleep 0.02");
  CHECK(reply.out == "300\n");
  CHECK_THAT(reply.err, !Has("warning"));
  CHECK(probes_in_company() > 1);
}

TEST_CASE_METHOD(Pair, "a report leaves out what others caused, and names the share", "[app]") {
  REQUIRE(search("sleep 0.02").out == "300\n");
  Journal(box / "r").append(
      Probe{.index = 99, .n = 299, .outcome = Outcome::failed, .beside_others = true, .cpus = "0"});
  const std::string report = box.run("howbig report r --format json").out;
  CHECK_THAT(report, !Has("failed"));
  CHECK_THAT(report, Has("each probe had 1 CPU"));
}

TEST_CASE_METHOD(Pair, "files of each size's own, and howbig's log, are not shared", "[app]") {
  CHECK(search("mkdir -p out; echo >out/$1; sleep 0.02", "--jobs 2 2> >(cat >log)").out == "300\n");
  CHECK(probes_in_company() > 1);
}

TEST_CASE_METHOD(Pair, "a file that is edited under several probes stops the search", "[app]") {
  box.write("data.txt", "old");
  box.script("tool", "[ $1 -lt 20 ] || { touch reached; sleep 0.3; }; echo howbig: work=$1");
  const Reply reply = box.run(
      "(until [ -e reached ]; do sleep 0.01; done; echo new >data.txt) & "
      "howbig run --limit work=300 --jobs 2 --out r -- ./tool {n} data.txt");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("data.txt changed during the search"));
}

TEST_CASE_METHOD(Pair, "workers share --spend, and a resume may have more or fewer", "[app]") {
  const std::string first = GENERATE("--jobs 1", "--jobs 2");
  REQUIRE(search("sleep 0.05", first + " --spend 0.3s").status == 4);
  CHECK(box.record().spent() < 0.35);
  CHECK(box.run(fmt::format("howbig resume r --jobs {}", first == "--jobs 1" ? 2 : 1)).out ==
        "300\n");
  CHECK(probes_in_company() > 0);
  CHECK_FALSE(box.record().probes.back().cpus.empty());
}

TEST_CASE_METHOD(Pair, "a target that has used all the CPUs is not resumed on some", "[app]") {
  REQUIRE(search("", "--spend 0.01s").status == 4);
  Journal(box / "r").append(Probe{.index = 99, .n = 2, .seconds = 1, .cpu_seconds = 1000});
  CHECK_THAT(box.run("howbig resume r --jobs 2").err, Has("have kept 1000.0 busy"));
}

TEST_CASE_METHOD(Pair, "status names all that is in flight, and a signal records it", "[app]") {
  box.script("tool", "[ $1 -lt 3 ] || sleep 30; echo howbig: work=$1");
  const pid_t pid = box.start("exec howbig run --limit work=300 --jobs 2 --out r -- ./tool {n}");
  REQUIRE(
      eventually([&] { return read_record(box / "r").value_or(Record()).in_flight.size() == 2; }));
  CHECK(box.run("howbig status r --json").json()["in_flight"].size() == 2);
  CHECK_THAT(box.run("howbig status r").out, Has("; size "));
  ::kill(pid, SIGINT);
  CHECK(Sandbox::finish(pid) == 128 + SIGINT);
  CHECK(box.record().in_flight.empty());
  CHECK(box.record().probes.size() == 4);
  CHECK(box.survivors().empty());
}

TEST_CASE_METHOD(Pair, "a hundred kills of parallel searches all resume to the right answer",
                 "[app]") {
  box.script("tool", "sleep 0.01; echo howbig: work=$1");
  const std::string run =
      "exec howbig run --limit work=3000 --tolerance 0 --runs 3 --jobs 2 --quiet --out r --resume "
      "-- ./tool {n}";
  std::mt19937 random(100);
  for (int kills = 0; kills < 100; fs::remove_all(box / "r")) {
    std::size_t recorded = 0;
    for (int sitting = 0; sitting < 5; ++sitting) {
      // At a random moment after its first new line, so on a slow machine too it is at work.
      const Stamp before = stamp_of(journal_path(box / "r"));
      const pid_t pid = box.start(run);
      while (stamp_of(journal_path(box / "r")) == before && is_alive(pid)) wait_for({}, 0.001);
      wait_for({}, std::uniform_real_distribution(0.0, 0.08)(random));
      ::kill(pid, SIGKILL);
      if (Sandbox::finish(pid) == 128 + SIGKILL) ++kills;
      const Record record = read_record(box / "r").value_or(Record());
      REQUIRE(record.probes.size() >= std::exchange(recorded, record.probes.size()));
      REQUIRE(record.in_flight.size() <= 2);
      if (record.is_final()) break;
    }
    REQUIRE(box.run(run).out == "3000\n");
    std::set<int> indices;
    for (const Probe& probe : box.record().probes) REQUIRE(indices.insert(probe.index).second);
  }
  CHECK(eventually([&] { return box.survivors().empty(); }));
}

TEST_CASE_METHOD(Pair, "next says all that should be running", "[app]") {
  const std::string rows = "n,time,outcome\n10,0.01,ok\n100,0.1,ok\n400,1.6,ok\n1500,22.5,ok\n";
  box.write("t.csv", rows + "700,3,running\n2440,58,running\n2464,58,Running\n");
  const std::vector<Size> run =
      box.run("howbig next --time 60s --jobs 3 --json t.csv").json()["run"];
  CHECK(!std::ranges::contains(run, 700));
  CHECK(std::ranges::count(run, 2440) + std::ranges::count(run, 2464) == 2);
  CHECK(split(box.run("howbig next --time 60s --jobs 3 t.csv").out, "\n").size() == run.size());
  CHECK_FALSE(box.run("howbig next --time 60s --json t.csv").json().contains("run"));
  box.write("t.csv", rows + "2000,75,running\n");
  CHECK(box.run("howbig next --time 60s --jobs 3 --json t.csv").json()["over"] == 2000);
}

TEST_CASE_METHOD(Pair, "a study gives its searches workers, unless `jobs` is a tool's own",
                 "[app]") {
  box.write("p.toml",
            "limit.work = 300\njobs = 2\n[tool.a]\ncommand = ['sh', '-c', 'sleep 0.02; echo "
            "howbig: work={n}']\n"
            "[tool.b]\njobs = 999\ncommand = ['echo', 'howbig: work={n}', '{tool.jobs}']\n");
  REQUIRE(box.run("howbig study p.toml --out s").status == 0);
  CHECK(std::ranges::any_of(box.record("s/jobs/default.a.search").probes, &Probe::beside_others));
  CHECK(box.record("s/jobs/default.b.search").header.request.values_of("jobs") == Strings{"2"});
  CHECK_THAT(box.run("sed -i 's/jobs = 2/jobs = 256/' p.toml; howbig study p.toml --out t").err,
             Has("jobs = 256 needs 256 CPUs"));
}

}  // namespace howbig::test
