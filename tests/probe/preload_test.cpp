// --preload, with the system's Python: a forked probe must be as a cold one.
#include <csignal>

#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

struct Preloading {
  Sandbox box;

  Preloading() {
    make_folder(box / "site-packages/heavy");
    write("site-packages/heavy/__init__.py", "");
    write("site-packages/heavy/part.py", "");
  }

  // Each import of it leaves a line in "imports".
  void write(const std::string& name, const std::string& code) const {
    box.write(name, fmt::format("with open('{}', 'a') as log: log.write(__name__ + '\\n')\n{}\n",
                                (box / "imports").string(), code));
  }

  static std::string order(const std::string& options, const std::string& command) {
    return fmt::format(
        "export PATH=/usr/bin:$PATH PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$PWD/site-packages; rm "
        "-rf r; exec howbig run --out r {} -- {}",
        options, command);
  }

  Reply run(const std::string& options, const std::string& command = "python3 main.py {n}") const {
    return box.run(order(options, command));
  }
};

}  // namespace

TEST_CASE_METHOD(Preloading, "imports are done once, and so are the parts that the target loads",
                 "[preload]") {
  box.write("main.py",
            "import heavy.part, sys\nheavy.runs = getattr(heavy, 'runs', 0) + 1\nprint('howbig: "
            "work=%d' % (heavy.runs * int(sys.argv[1])))");
  const Reply reply = run(std::string("--limit work=500 --tolerance 0 --preload heavy ") +
                          GENERATE("", "--prepare 'touch $TMPDIR/x'"));
  CHECK(reply.out == "500\n");
  CHECK_THAT(reply.err, !Has("warning"));
  CHECK(box.read("imports") == "heavy\nheavy.part\nheavy.part\n");
  CHECK(box.survivors().empty());
}

TEST_CASE_METHOD(Preloading, "a size is not charged for a part that it does without", "[preload]") {
  write("site-packages/heavy/part.py", "table = b'x' * (80 << 20)");
  const auto [condition, largest] =
      GENERATE(table<std::string, std::string>({{"n < 5", "150\n"}, {"True", "50\n"}}));
  box.write("main.py", "import heavy, sys\nn = int(sys.argv[1])\nif " + condition +
                           ": import heavy.part; "
                           "heavy.part.table\n__import__('inspect').stack()\nx = b'x' * (n << 20)");
  const std::string sizes = GENERATE("1,150,250", "1,10,50,150,250");
  const Reply reply = run("--memory 200MiB --strategy step --preload heavy --sizes " + sizes);
  CHECK(reply.out == (largest == "50\n" && !sizes.contains(",50,") ? "1\n" : largest));
  CHECK(split(box.read("imports"), "\n").size() == (condition == "True" ? 3 : 4));
}

TEST_CASE_METHOD(Preloading, "an import after the peak does not add to it", "[preload]") {
  write("site-packages/heavy/__init__.py", "table = b'x' * (80 << 20)");
  box.write("main.py", "import sys\nx = b'x' * (int(sys.argv[1]) << 20)\ndel x\nimport heavy");
  const Reply reply = run("--memory 200MiB --strategy step --preload heavy --sizes 1,50,150,250");
  CHECK(reply.out == "150\n");
  CHECK_THAT(reply.err, Has("before it used heavy"));
}

TEST_CASE_METHOD(Preloading, "a first probe that runs out of memory after its imports is believed",
                 "[preload]") {
  write("site-packages/heavy/__init__.py", "table = b'x' * (80 << 20)");
  box.write("main.py", "import heavy, sys\nx = b'x' * (int(sys.argv[1]) << 20)");
  const Reply reply =
      run("--memory 200MiB --strategy bisect --start 250 --preload heavy --sizes 1,50,250");
  CHECK(reply.out == "50\n");
  CHECK(box.record().probes.at(0).outcome == Outcome::memout);
  CHECK_THAT(reply.err, !Has("without --preload"));
}

TEST_CASE_METHOD(Preloading, "the user's own modules are left to each probe", "[preload]") {
  make_folder(box / "lib/mine");
  box.write("lib/mine/__init__.py", "");
  box.write("lib/mine/instance.py", "size = open('size').read()");
  make_folder(box / "bin");
  box.write("bin/main.py", "import mine.instance\nprint('howbig: work=' + mine.instance.size)");
  CHECK(run("--limit work=500 --tolerance 0 --prepare 'echo {n} >size' --env PYTHONPATH=lib "
            "--preload mine",
            "python3 bin/main.py")
            .out == "500\n");
}

TEST_CASE_METHOD(Preloading, "a forked probe sees what a cold one sees", "[preload]") {
  write("site-packages/heavy/__init__.py",
        "import tempfile, random\ntempfile.gettempdir(); random.seed(4); print('banner')\ndata = "
        "open(__file__)");
  box.write("in.txt", "input\r\n");
  make_folder(box / "sub");
  box.script("sub/main.py", "");
  box.write("sub/main.py", R"(#!/usr/bin/env python3
import heavy, atexit, multiprocessing, os, random, signal, sys, tempfile
def twice(x): return 2 * x
if __name__ == '__main__':
    print(sys.argv, sys.path, __file__, sorted(globals()), os.getcwd(), sys.flags, os.environ['A'])
    print(repr(sys.stdin.read()), sys.stdin.seekable(), heavy.data.read(), random.random())
    print(len(os.listdir('/proc/self/fd')), os.getpgrp() == os.getpid(), os.sched_getaffinity(0))
    print(tempfile.gettempdir() == os.environ['TMPDIR'], signal.pthread_sigmask(0, []))
    for method in 'fork', 'spawn':
        with multiprocessing.get_context(method).Pool(1) as pool: print(pool.map(twice, [1]))
    atexit.register(print, 'last')
    sys.exit(7)
)");
  const std::string command = GENERATE(
      "python3 sub/main.py", "env B=1 python3 -X utf8 -uWignore -m sub.main", "sub/main.py");
  const auto outputs = [&](const std::string& more) {
    const Reply reply =
        run("--time 60s --sizes 1,2 --ok-exit 7 --stdin in.txt --env A=b --affinity 0 " + more,
            command + " {n} '' $'\\xff'");
    CHECK(reply.out == "2\n");
    CHECK_THAT(reply.err, !Has("without --preload"));
    return box.read("r/output/1.stdout") + box.read("r/output/2.stdout") +
           box.read("r/output/2.stderr");
  };
  const std::string cold = outputs("");
  CHECK_THAT(cold, Has("last"));
  CHECK(outputs("--preload heavy") == cold);
  CHECK(box.record().probes.back().import_seconds);
}

TEST_CASE_METHOD(Preloading, "memory reads as it would cold", "[preload]") {
  write("site-packages/heavy/__init__.py", "import numpy\ntable = numpy.ones(10_000_000)");
  // Pages that processes share are sorted out less exactly.
  const auto [then, margin] = GENERATE(table<std::string, int>(
      {{"", 4}, {"if os.fork(): os.wait()\nelse: y = x + 1; time.sleep(0.5)", 16}}));
  box.write("main.py",
            "import heavy, numpy, os, sys, time\nx = numpy.ones(int(sys.argv[1]) << 17)\n" + then);
  const auto bytes = [&](const std::string& more) {
    REQUIRE(run("--memory 1GiB --sizes 1,40 " + more).out == "40\n");
    return static_cast<double>(box.record().probes.back().bytes.value());
  };
  CHECK(bytes("--preload heavy") == Approx(bytes("")).margin(margin << 20));
}

TEST_CASE_METHOD(Preloading, "the imports' time and peak are charged, and not spent again",
                 "[preload]") {
  write("site-packages/heavy/__init__.py", "import time\ntime.sleep(1); b'x' * int(100e6)");
  box.write("main.py", "import heavy, sys, time\ntime.sleep(int(sys.argv[1]) / 10)");
  CHECK(run("--time 3s --sizes 1,2,25 --preload heavy").out == "2\n");
  for (const Probe& probe : box.record().probes) {
    CHECK(probe.import_seconds > 1);
    CHECK(probe.seconds > probe.import_seconds);
    CHECK(probe.bytes > 100'000'000);
  }
  CHECK(box.record().probes.back().spent() < box.record().probes.back().seconds);
  CHECK_THAT(run("--time 0.5s --preload heavy").err, Has("No size fits"));
  CHECK_THAT(run("--memory 1GiB --sizes 1,2,3 --strategy step").err, Has("--preload MODULES"));
}

TEST_CASE_METHOD(Preloading, "what cannot be forked is run cold, with the reason", "[preload]") {
  const auto [module, script, options, reason] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"import threading, time; threading.Thread(target=time.sleep, args=[9], "
            "daemon=True).start()",
            "", "", "a thread"},
           {"import subprocess; subprocess.Popen(['sleep', '9'])", "", "", "a process"},
           {"log = open('log', 'w')", "", "", "log open"},
           {"import sys; n = sys.argv[1]", "", "", "reads the arguments"},
           {"", "", "--env N={n}", "--env N differs"},
           {"", "os.environ['OMP_NUM_THREADS'] = '7'", "", "sets OMP_NUM_THREADS"},
           {"", "", "--prepare 'echo n={n} >>site-packages/heavy/__init__.py'", "has changed"},
           {"n = 1", "os.makedirs('o', exist_ok=True); open('o/heavy.py', 'w'); sys.path[:0] = 'o'",
            "", "another heavy"},
           {"", "", "--prepare 'touch socket.py'", "socket.py has the name"},
           {"", "", "--preload=absent", "No module named 'absent'"}}));
  write("site-packages/heavy/__init__.py", module);
  box.write("main.py",
            "import os, sys\n" + script +
                "\nimport heavy\nprint('howbig: work=%s' % getattr(heavy, 'n', sys.argv[1]))");
  const Reply reply = run("--limit work=5 --sizes 1,5,9 " + options +
                          (options.contains("preload") ? "" : " --preload heavy"));
  CHECK(reply.out == "5\n");
  CHECK_THAT(reply.err, Has("ran without --preload") && Has(reason));
  CHECK(box.survivors().empty());
}

TEST_CASE_METHOD(Preloading, "each fork has random numbers of its own", "[preload]") {
  box.write("main.py",
            "import numpy, random\nprint(numpy.random.rand())\nprint(random.random(), "
            "file=__import__('sys').stderr)");
  REQUIRE(run("--time 60s --sizes 1,2,3 --strategy step --preload numpy").out == "3\n");
  CHECK(box.read("r/output/2.stdout") != box.read("r/output/3.stdout"));
  CHECK(box.read("r/output/2.stderr") != box.read("r/output/3.stderr"));
}

TEST_CASE_METHOD(Preloading, "several workers fork from the same imports", "[preload]") {
  box.write("main.py",
            "import heavy, sys, time\ntime.sleep(0.05)\nprint('howbig: work=' + sys.argv[1])");
  CHECK(run("--limit work=500 --tolerance 0 --jobs 2 --preload heavy").out == "500\n");
  CHECK(std::ranges::any_of(box.record().probes, &Probe::beside_others));
  CHECK(box.read("imports") == "heavy\n");
}

TEST_CASE_METHOD(Preloading, "nothing outlives howbig, in an import or in a probe", "[preload]") {
  const std::string hang = "import time\nopen('waiting', 'w').close(); time.sleep(30)";
  const bool in_import = GENERATE(true, false);
  write("site-packages/heavy/__init__.py", in_import ? hang : "");
  box.write("main.py", hang);
  const pid_t pid = box.start(order("--time 60s --preload heavy", "python3 main.py {n}"));
  REQUIRE(eventually([&] { return is_file(box / "waiting"); }));
  const int signal = GENERATE(SIGINT, SIGKILL);
  ::kill(pid, signal);
  CHECK(Sandbox::finish(pid) == 128 + signal);
  CHECK(eventually([&] { return box.survivors().empty(); }));
}

TEST_CASE_METHOD(Preloading, "it is refused where it could not apply", "[preload]") {
  CHECK_THAT(run("--time 1s --preload heavy", "sleep {n}").err, Has("runs Python itself"));
  CHECK_THAT(run("--time 1s --preload scikit-learn").err, Has("no module's name"));
}

}  // namespace howbig::test
