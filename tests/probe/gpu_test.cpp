// GPU budgets, through stand-ins for NVML and CUDA: two devices of 1000 MiB, and contexts of 50.
#include <csignal>

#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

struct Gpus {
  Sandbox box;
  std::string libraries =
      fmt::format("export LD_LIBRARY_PATH={}:{}; ", built("tests/nvml"), built("tests/cuda"));
  std::string take = "/usr/bin/python3 -S " SOURCE_FOLDER "/experiments/gpu/take.py";

  std::string order(const std::string& options, const std::string& script) const {
    box.script("tool", replace_all(script, "TAKE", take));
    return libraries + "exec howbig run --json --out r --gpu-memory 400MiB " + options +
           " -- ./tool {n}";
  }

  Json search(const std::string& options, const std::string& script) const {
    return box.run(order(options, script)).json();
  }

  static bool is_exact(const Json& result) {
    INFO(result.dump());
    CHECK(result["limited_by"] == "gpu_memory");
    CHECK(result.value("warnings", Json::array()).empty());
    return result["largest"] <= 350 && result["over"] > 350 && result["largest"] >= 347;
  }

  // The processes that have ever had a context on a device.
  std::size_t visitors(int device) const {
    return static_cast<std::size_t>(std::ranges::count(
        list_folder(box / ""), fmt::format("gpu{}", device),
        [](const fs::path& path) { return path.has_extension() ? path.stem().string() : ""; }));
  }
};

}  // namespace

TEST_CASE_METHOD(Gpus, "a peak that no sample sees is kept to the budget, with its context",
                 "[gpu]") {
  libraries += GENERATE("", "export STAND_IN=container; ");
  CHECK(is_exact(search("", "TAKE $1")));
  CHECK(box.record().probes.back().gpu_enforced);
  CHECK(visitors(0) == box.record().probes.size() + 1);
  CHECK(visitors(1) == 0);
  CHECK(box.survivors().empty());
}

TEST_CASE_METHOD(Gpus, "peaks that are seen only at times are no collapse", "[gpu]") {
  CHECK(is_exact(search("", "TAKE $1 --hold $(($1 < 300 ? 30 : 0))")));
}

TEST_CASE_METHOD(Gpus, "a pool that takes all that it can has its real bound", "[gpu]") {
  const std::string pool =
      "echo 'E0101 00:00:00.1 7 cuda_driver.cc:1193] failed to allocate 750MiB (786432000 bytes) "
      "from device: RESOURCE_EXHAUSTED: : CUDA_ERROR_OUT_OF_MEMORY: out of memory' >&2\n"
      "TAKE $(($1 > 340 ? $1 : 340)) --hold 30 || exit\n";
  CHECK(is_exact(search("", pool + "echo howbig: gpu_memory=$((($1 + 50) << 20))")));
  CHECK(box.record().probes.front().gpu_bytes == 51 << 20);
  const std::size_t guided = box.record().probes.size();
  fs::remove_all(box / "r");
  CHECK(is_exact(search("", pool)));
  CHECK(guided < box.record().probes.size());
}

TEST_CASE_METHOD(Gpus, "a failure is an overrun only if the whole GPU cures it", "[gpu]") {
  CHECK(is_exact(search("--min 200", "TAKE $1 2>/dev/null")));
  fs::remove_all(box / "r");
  CHECK(search("--sizes 100,200,300", "TAKE $1 && [ $1 -lt 200 ]")["status"] == "failed");
}

TEST_CASE_METHOD(Gpus, "the host's memory is not the GPU's", "[gpu]") {
  CHECK(search("--max 1", "echo MemoryError >&2; exit 1")["limited_by"] == "program_limit");
}

TEST_CASE_METHOD(Gpus, "only the devices that the target uses are held", "[gpu]") {
  CHECK(is_exact(search("--min 200", "TAKE $1 --device 1 --hold 50")));
  CHECK(visitors(0) == 1);
  CHECK(box.record().probes.front().rule == Rule::gpu);
}

TEST_CASE_METHOD(Gpus, "--prepare has the whole GPU", "[gpu]") {
  CHECK(search("--sizes 100,300,400 --prepare '" + take + " 900'", "TAKE $1")["largest"] == 300);
}

TEST_CASE_METHOD(Gpus, "memory that the driver is late to free is nobody else's", "[gpu]") {
  libraries += "export STAND_IN=lagging; " + take + " 900; ";
  const auto [options, script] = GENERATE(table<std::string, std::string>(
      {{"--prepare '{take} 900'", "TAKE $1"}, {"", "TAKE $1 2>/dev/null"}}));
  const Json result = search("--sizes 100,300,400 " + replace_all(options, "{take}", take), script);
  CHECK(result["largest"] == 300);
  CHECK(result["limited_by"] == "gpu_memory");
  CHECK(std::ranges::count(box.record().probes, "", &Probe::gpu_sampled) ==
        std::ssize(box.record().probes));
}

TEST_CASE_METHOD(Gpus, "a budget beyond the card says that the card is the limit", "[gpu]") {
  const Json result =
      box.run(replace_all(order("--sizes 900,990", "TAKE $1"), "400MiB", "2GiB")).json();
  CHECK(result["largest"] == 900);
  CHECK_THAT(result["warnings"].dump(), Has("more than the 1000 MiB of GPU 0"));
}

TEST_CASE_METHOD(Gpus, "a run that no sample has seen is no collapse", "[gpu]") {
  box.write("gpu0", "1 100\n");
  CHECK(search("--sizes 100,200,250,300,400 --strategy step",
               "[ $1 = 250 ] || TAKE $1 --hold 200")["largest"] == 300);
}

TEST_CASE_METHOD(Gpus, "a GPU that cannot be held is sampled, and the result says so", "[gpu]") {
  const auto [setting, reason] = GENERATE(
      table<std::string, std::string>({{"echo 1 100 >gpu0; ", "others were using it"},
                                       {"echo 0 100 >gpu0; ", "others were using it"},
                                       {"export STAND_IN=exclusive; ", "one process at a time"},
                                       {"export STAND_IN=integrated; ", "integrated"}}));
  libraries += setting;
  const Json result =
      search("--sizes 100,300,400", "echo $XLA_PYTHON_CLIENT_PREALLOCATE; TAKE $1 --hold 200");
  CHECK(result["largest"] == 300);
  CHECK_THAT(result["warnings"].dump(), Has("rests on samples") && Has(reason));
  CHECK(visitors(0) == box.record().probes.size());
  CHECK(box.read("r/output/1.stdout") == "false\n");
}

TEST_CASE_METHOD(Gpus, "what others have left is not the budget", "[gpu]") {
  box.write("gpu0", "1 800\n");
  const Json result = search("--sizes 100,300", "TAKE $1");
  CHECK(result["status"] == "unfinished");
  CHECK_THAT(result.dump(), Has("others left only 200 MiB"));
}

TEST_CASE_METHOD(Gpus, "a stranger interrupts the probe, and is not squeezed further", "[gpu]") {
  libraries += GENERATE("", "export STAND_IN=container; ");
  const Json result =
      search("--sizes 100,300,400",
             "[ $1 != 300 ] || [ -e gpu0 ] || echo 1 200 >gpu0; TAKE $1 --hold 200");
  CHECK(result["largest"] == 300);
  const Record record = box.record();
  CHECK(std::ranges::count(record.probes, Rule::gpu, &Probe::rule) == 1);
  CHECK_FALSE(record.probes.back().gpu_enforced);
}

TEST_CASE_METHOD(Gpus, "the memory is given back however howbig ends", "[gpu]") {
  const pid_t pid = box.start(order("", "touch running; sleep 30"));
  REQUIRE(eventually([&] { return is_file(box / "running"); }));
  const auto has_room = [&] { return box.run(libraries + take + " 900").status == 0; };
  CHECK_FALSE(has_room());
  ::kill(pid, GENERATE(SIGKILL, SIGTERM));
  Sandbox::finish(pid);
  CHECK(eventually(has_room));
}

TEST_CASE_METHOD(Gpus, "a probe whose holder was killed does not count", "[gpu]") {
  const Json result = search("--sizes 100,400",
                             "[ $1 = 100 ] || ! mkdir once || for f in gpu0.*; do "
                             "flock -ns $f true || kill -9 ${f#*.}; done; sleep 0.1; TAKE $1");
  CHECK(result["largest"] == 100);
  CHECK(box.record().probes.at(1).rule == Rule::gpu);
}

TEST_CASE_METHOD(Gpus, "a preloaded target starts CUDA for itself", "[gpu]") {
  const Reply reply =
      box.run(libraries + "howbig run --json --out r --gpu-memory 400MiB --preload argparse -- " +
              take + " {n}");
  CHECK(is_exact(reply.json()));
  CHECK(box.record().probes.back().import_seconds);
  box.write("eager.py", "import ctypes\nctypes.CDLL('libcuda.so.1').cuInit(0)\n");
  CHECK_THAT(box.run(libraries + "howbig run --time 9s --max 1 --preload eager -- /usr/bin/python3 "
                                 "-c 'import eager' {n}")
                 .err,
             Has("has started CUDA"));
}

TEST_CASE("GPU memory is sampled, wherever NVML gets its process ids", "[gpu]") {
  const Sandbox box;
  const std::string run =
      "LD_LIBRARY_PATH=" + built("tests/nvml") + " howbig run --json --out r --sizes 100,400,600 ";
  box.write("gpu1", "1 300\n");  // Someone else is there already.
  const auto [pid, accounting] = GENERATE(
      std::pair{"$$", "process"}, std::pair{"99999999", "device"}, std::pair{"0", "device"});
  box.script("train", fmt::format("echo $CUDA_VISIBLE_DEVICES; printf '1 300\\n%s %s\\n' {} $1 > "
                                  "new; mv new gpu1; sleep 0.4",
                                  pid));
  const Json result =
      box.run(run + "--gpu 1 --gpu-memory 50% --prepare 'echo 1 300 > gpu1' -- ./train {n}").json();
  CHECK(result["largest"] == 400);
  CHECK(result["limited_by"] == "gpu_memory");
  const Record record = box.record();
  CHECK(record.probes.at(0).gpu_bytes == 100 << 20);
  CHECK(name_of(record.probes.at(0).gpu_accounting.value()) == accounting);
  CHECK(record.environments.at(0).text("host.gpu.1.name") == "Stand-in");
  CHECK(box.read("r/output/1.stdout") == "1\n");
  CHECK_THAT(box.run(run + "--gpu 2 --time 1s -- true {n}").err, Has("no GPU 2"));
  CHECK_THAT(box.run("CUDA_VISIBLE_DEVICES=1 " + run + "--gpu 1 --time 1s -- true {n}").err,
             Has("no GPU 1"));
}

TEST_CASE("an empty CUDA_VISIBLE_DEVICES grants no GPU", "[gpu]") {
  const Sandbox box;
  const std::string run = "CUDA_VISIBLE_DEVICES= LD_LIBRARY_PATH=" + built("tests/nvml") +
                          " howbig run --out r --sizes 1 ";
  for (const char* options : {"--gpu-memory 50%", "--gpu-memory 1MiB", "--gpu 0 --time 9s"}) {
    const Reply reply = box.run(run + options + " -- true {n}");
    CHECK(reply.status == 2);
    CHECK_THAT(reply.err, Has("grants no GPU"));
  }
  CHECK(box.run(run + "--time 9s -- true {n}").out == "1\n");
}

}  // namespace howbig::test
