#include "study/slurm_queue.hpp"
#include "web/served.hpp"

namespace howbig::test {

TEST_CASE("watching tells only what has changed, and sees a writer die", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml",
            "time = 60\n[tool.t]\ncommand = ['sleep', '5{n}']\n[model.a]\n[model.b]\n");
  REQUIRE(box.run("howbig study served/a.toml --out served/r --print-jobs").status == 0);
  Json standing{{"revision", 0}};
  const auto changes = [&] {
    standing = server.call("watch", {{"record", "r"}, {"since", standing["revision"]}});
    return standing["lines"];
  };
  CHECK(changes().size() == 2);
  CHECK(changes().empty());
  const pid_t job = box.start("howbig job served/r b.t.search -q");
  REQUIRE(
      eventually([&] { return !changes().empty() && !standing["lines"][0]["flights"].empty(); }));
  CHECK(standing["lines"].size() == 1);
  ::kill(job, SIGKILL);
  Sandbox::finish(job);
  CHECK(changes().at(0)["state"] == "stopped");
}

TEST_CASE("a controller that hangs or fails holds nothing up, and its silence is told", "[web]") {
  const Sandbox box;
  const Served server(box);
  make_folder(box / "bin");
  box.script("bin/squeue", fmt::format("cd {}; echo \"$@\" >asked; for _ in $(seq 500); do [ -e "
                                       "hold ] && sleep 0.1; done; cat queue",
                                       shell_quote((box / "").native())));
  box.write("served/a.toml", kCounting + "[model.a]\n[model.b]\n[slurm]\ncluster = 'far'");
  REQUIRE(box.run("touch hold; howbig study served/a.toml --out served/r --print-jobs").status ==
          0);
  const auto watch = [&] { return server.call("watch", {{"record", "r"}, {"since", 0}}); };
  const auto trouble = [&] { return watch()["slurm_trouble"].get<std::string>(); };
  CHECK(watch()["awaits_slurm"] == false);

  make_folder(slurm_folder(box / "served/r"));
  CHECK(watch()["awaits_slurm"] == true);
  REQUIRE(eventually([&] { return box.read("asked").contains("--clusters=far"); }));
  CHECK(watch()["awaits_slurm"] == true);
  fs::remove(box / "hold");
  REQUIRE(eventually([&] { return trouble().contains("cat: queue"); }));

  box.write("queue", fmt::format("7|PENDING|ReqNodeNotAvail, May be "
                                 "reserved|mine:{}b.t.search\n8|PENDING|None|{}a.t.search\n",
                                 queue_tag(box / "served/r"), queue_tag(box / "other")));
  REQUIRE(eventually([&] { return trouble().empty(); }));
  const Json standing = watch();
  CHECK(standing["is_active"] == true);
  CHECK(standing["lines"][0]["state"] == "queued");
  CHECK(standing["lines"][1]["state"] == "pending");
  CHECK(standing["lines"][1]["detail"] == "Slurm job 7 waits: ReqNodeNotAvail, May be reserved");
  CHECK_THAT(box.run("PATH=$PWD/bin:$PATH howbig resume served/r").err,
             Has("b.t.search is Slurm's job 7"));

  fs::remove(box / "queue");
  REQUIRE(eventually([&] { return !trouble().empty(); }));
  CHECK(watch()["lines"][1]["state"] == "pending");
}

TEST_CASE("a size that waits for a node is shown, and so is a stop that waits for Slurm", "[web]") {
  const Sandbox box;
  const Served server(box);
  make_folder(box / "bin");
  for (const char* program : {"bin/scontrol", "bin/srun", "bin/sbatch"}) {
    box.script(program, "true");
  }
  box.script("bin/salloc", "exec sleep 50");
  box.script("bin/squeue", "echo Unable to contact slurm controller >&2; exit 1");
  box.write("served/a.toml", kCounting);
  REQUIRE(box.run("howbig study served/a.toml --out served/r --print-jobs && howbig probe served/r "
                  "default.t.search 1")
              .status == 0);
  const auto state = [&] {
    return server.call("watch", {{"record", "r"}, {"since", 0}})["lines"][0]["state"];
  };
  CHECK(state() == "stopped");
  const pid_t waiting =
      box.start("PATH=$PWD/bin:$PATH howbig probe served/r default.t.search 2 --slurm -q");
  CHECK(eventually([&] { return state() == "running"; }));
  const pid_t stopping =
      box.start("mkdir served/r/slurm; PATH=$PWD/bin:$PATH howbig stop served/r -q 2>said");
  CHECK(eventually([&] { return box.read("said").contains("will ask Slurm again"); }));
  CHECK(Sandbox::finish(waiting) == 128 + SIGTERM);
  ::kill(stopping, SIGTERM);
  Sandbox::finish(stopping);
}

TEST_CASE("tools that have yet to run are not said to have nothing in common", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml",
            "time = 9\nagree = ['w']\ncommand = ['echo', 'howbig: w={n}']\n[tool.a]\n[tool.b]\n"
            "[model.m]\nonly.a = [1]\nonly.b = [2]\n");
  REQUIRE(box.run("howbig study served/a.toml --out served/r --only a -q").status == 0);
  CHECK(server.call("disputes", {{"record", "r"}}).empty());
  box.run("howbig resume served/r -q");
  CHECK_THAT(server.post("disputes", {{"record", "r"}}), Has("nothing was compared"));
}

TEST_CASE("a job of files tells how many it has solved, and resuming which study it goes on with",
          "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml",
            "time = 9\nfiles = '*.in'\n[tool.t]\ncommand = ['grep', 'yes', '{file}']\n");
  box.write("served/one.in", "yes");
  REQUIRE(box.run("howbig study served/a.toml --out served/r -q").status == 0);
  CHECK(server.call("watch", {{"record", "r"}, {"since", 0}})["lines"][0]["detail"] ==
        "solved 1 of 1");
  CHECK_THAT(server.post("propose", {{"record", "r"}}), Has("as it was launched"));
}

}  // namespace howbig::test
