#include <unistd.h>

#include "base/error.hpp"
#include "base/process_tree.hpp"
#include "probe/process_runner.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

// Probe n writes its id and its supervisor's, and runs until there is a file go<n>.
const std::string kGated =
    "echo $$ $PPID > new{n}; mv new{n} ids{n}; until test -e go{n}; do sleep 0.01; done; "
    "echo howbig: size={n}";

struct Bench {
  explicit Bench(const std::string& script, Settings settings = {{"time", {"20"}}})
      : runner(
            make_process_runner(parse_order({{"sh", "-c", script}, std::move(settings), box / ""}),
                                {}, box / "", std::make_shared<Launcher>(kHowbig))) {}

  void start(std::initializer_list<int> sizes) const {
    for (const int n : sizes) runner->start({n, n});
  }
  Probe next() const {
    return runner->wait_any([](const Progress&) {});
  }
  Probe finish(int n) const {
    box.write(fmt::format("go{}", n), "");
    return next();
  }
  pid_t id(int n, std::size_t place) const {
    const std::string name = fmt::format("ids{}", n);
    REQUIRE(eventually([&] { return is_file(box / name); }));
    return std::stoi(std::string(split(box.read(name), " ").at(place)));
  }
  pid_t target(int n) const { return id(n, 0); }
  pid_t supervisor(int n) const { return id(n, 1); }

  Sandbox box;
  std::unique_ptr<Runner> runner;
};

}  // namespace

TEST_CASE("probes end in the order in which they finish, each with its own output", "[probe]") {
  const Bench bench(kGated);
  bench.start({1, 2, 3});
  for (const int n : {2, 3, 1}) {
    const Probe probe = bench.finish(n);
    CHECK(probe.index == n);
    CHECK(probe.outcome == Outcome::ok);
    CHECK(probe.used().at("size") == n);
  }
}

TEST_CASE("an idle supervisor is used again, unless it has died", "[probe]") {
  const Bench bench(kGated);
  bench.start({1, 2});
  bench.finish(1);
  bench.start({3});
  bench.finish(3);
  CHECK(bench.supervisor(1) != bench.supervisor(2));
  CHECK(bench.supervisor(1) == bench.supervisor(3));
  ::kill(bench.supervisor(3), SIGKILL);
  REQUIRE(eventually([&] { return !is_alive(bench.supervisor(3)); }));
  bench.start({4});
  CHECK(bench.finish(4).outcome == Outcome::ok);
}

TEST_CASE("one probe may prepare while another runs", "[probe]") {
  const Bench bench("test $(cat $TMPDIR/size) = {n}",
                    {{"time", {"20"}}, {"prepare", {"echo {n} > $TMPDIR/size; " + kGated}}});
  bench.start({1, 2, 3});
  CHECK(bench.finish(2).outcome == Outcome::ok);
  bench.runner->cancel(3);
  const Probe cancelled = bench.next();
  CHECK(cancelled.rule == Rule::cancelled);
  CHECK_FALSE(cancelled.seconds);
  bench.runner->wait_any([&](const Progress& progress) {
    CHECK(progress.index == 1);
    if (progress.preparing) bench.box.write("go1", "");
  });
  CHECK(is_file(bench.box / "go1"));
}

TEST_CASE("the end of one probe's tree leaves the others alone", "[probe]") {
  const Bench bench("setsid sleep 20 & echo $! > child{n}; " + kGated);
  bench.start({1, 2});
  const pid_t other = bench.target(1);
  const pid_t supervisor = bench.supervisor(2);
  SECTION("it is cancelled") { bench.runner->cancel(2); }
  SECTION("its supervisor is told to stop") { ::kill(supervisor, SIGTERM); }
  SECTION("its supervisor is killed") { ::kill(supervisor, SIGKILL); }
  const Probe probe = bench.next();
  CHECK(probe.index == 2);
  CHECK(probe.rule == Rule::cancelled);
  CHECK_FALSE(is_alive(std::stoi(bench.box.read("child2"))));
  CHECK(is_alive(other));
  bench.start({3});
  CHECK(bench.finish(3).outcome == Outcome::ok);
  CHECK(bench.finish(1).outcome == Outcome::ok);
}

TEST_CASE("a request to stop cancels every probe", "[probe]") {
  const Bench bench(kGated);
  bench.start({1, 2});
  const std::array targets{bench.target(1), bench.target(2)};
  std::raise(SIGTERM);
  CHECK(bench.next().line == "howbig received SIGTERM");
  CHECK(bench.next().outcome == Outcome::interrupted);
  CHECK(bench.runner->stop_request() == SIGTERM);
  CHECK(std::ranges::none_of(targets, is_alive));
}

TEST_CASE("a runner that goes takes its probes with it", "[probe]") {
  Bench bench(kGated);
  bench.start({1, 2});
  const std::array targets{bench.target(1), bench.target(2)};
  bench.runner.reset();
  CHECK(std::ranges::none_of(targets, is_alive));
  CHECK_FALSE(is_folder(bench.box / "scratch"));
}

TEST_CASE("a target that cannot start is not waited for", "[probe]") {
  const Bench bench(kGated, {{"time", {"20"}},
                             {"prepare", {"if test {n} = 1; then mkfifo in1; else : > in2; fi"}},
                             {"stdin", {"in{n}"}}});
  bench.start({1, 2});
  CHECK_THROWS_AS(bench.next(), UserError);
  CHECK(bench.finish(2).index == 2);
}

TEST_CASE("under Slurm, the probes wait for a signal side by side", "[probe]") {
  ::setenv("SLURM_JOB_ID", "1", 1);
  const Bench bench(kGated);
  ::unsetenv("SLURM_JOB_ID");
  constexpr int kProbes = 12;
  for (int n = 1; n <= kProbes; ++n) bench.start({n});
  for (int n = 1; n <= kProbes; ++n) {
    const pid_t target = bench.target(n);
    bench.box.write(fmt::format("go{}", n), "");
    REQUIRE(eventually([&] { return !is_alive(target); }));
  }
  const double start = now();
  for (int n = 1; n <= kProbes; ++n) bench.next();
  CHECK(now() - start >= 0.1);
  CHECK(now() - start < 0.1 * kProbes);
}

}  // namespace howbig::test
