#include "probe/classify.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

const std::string kTraceback = "Traceback (most recent call last):\n  File \"m.py\", line 1\n";
const std::string kXlaRetry =
    "E0102 11:00:00.1 7 cuda_driver.cc:828] failed to allocate 3.39G (3640655872 bytes) from "
    "device: CUDA_ERROR_OUT_OF_MEMORY: out of memory";

Probe judged(const std::string& text, int status, Settings settings = {{"time", {"1"}}}) {
  const Order order = parse_order({{"target", "{n}"}, std::move(settings)});
  Output output(order.criteria);
  output.add(Output::kStderr, text + "\n");
  Probe probe{.seconds = 0};
  classify(probe, order, {.exit_code = status}, output.finish(probe));
  return probe;
}

std::string verdict(const std::string& text, int status) {
  const Probe probe = judged(text, status);
  return probe.outcome == Outcome::memout ? probe.limited_by : name_of(probe.outcome);
}

}  // namespace

TEST_CASE("the lines with which programs give up", "[probe]") {
  struct Case {
    const char* line;
    const char* ending;
    Outcome outcome;
    const char* limited_by = "program_limit";
  };
  using enum Outcome;
  const std::vector<Case> cases{
      {"pan: out of memory", "exit 0", memout},
      {"pan: reached -DMEMLIM bound", "exit 0", memout},
      {"error: max search depth too small", "exit 0", failed, ""},
      {"pan: error, VECTORSZ too small, recompile pan.c", "exit 0", failed, ""},
      {"INDETERMINATE", "exit 0", failed, ""},
      {"c UNKNOWN", "exit 0", failed, ""},
      {"Exception in thread Thread-0 java.lang.OutOfMemoryError: Java heap space", "exit 0",
       memout},
      {"  what():  std::bad_alloc", "kill -ABRT $$", memout},
      {"memory allocation of 4096 bytes failed", "kill -ABRT $$", memout},
      {"MemoryError", "exit 1", memout},
      {"Unable to allocate 7.28 TiB for an array", "exit 1", memout},
      {"FATAL ERROR: JavaScript heap out of memory", "kill -ABRT $$", memout},
      {"fatal error: runtime: out of memory", "exit 2", memout},
      {"Fatal error: exception Out_of_memory", "exit 2", memout},
      {"xz: Cannot allocate memory", "exit 1", memout},
      {"Heap exhausted;", "exit 251", memout},
      {"Error: cannot allocate vector of size 7.5 Gb", "exit 1", memout},
      {"ERROR: OutOfMemoryError()", "exit 1", memout},
      {"Java ran out of memory.", "exit 1", memout},
      {"torch.OutOfMemoryError: CUDA out of memory.", "exit 1", memout, "gpu_memory"},
      {"CUBLAS_STATUS_ALLOC_FAILED when calling", "exit 1", memout, "gpu_memory"},
      {"RESOURCE_EXHAUSTED: Out of memory", "exit 1", memout, "gpu_memory"},
      {"note: we retry when out of memory", "exit 0", ok, ""},
      {"0 INDETERMINATE results", "exit 0", ok, ""}};
  Sandbox box;
  for (const Case& each : cases) {
    CAPTURE(each.line);
    box.script("target", fmt::format("seq 20000 >&2; echo '{}' >&2; seq 170000 >&2; {}", each.line,
                                     each.ending));
    const Probe probe = box.probe("--time 30s", "./target");
    CHECK(probe.outcome == each.outcome);
    CHECK(probe.limited_by == each.limited_by);
    CHECK(probe.line == (each.outcome == ok ? "" : trim(each.line)));
  }
  CHECK(box.probe("--time 30s --no-signatures", "echo pan: out of memory").outcome == ok);
}

TEST_CASE("giving up is no pass", "[probe]") {
  for (const char* text :
       {"pan:1: too many processes (at depth 254)", "pan:1: too many queues (at depth 3)",
        "pan:1: VECTORSZ is too small, edit pan.h (at depth 0)",
        "pan:1: hash table full (at depth 9)",
        "pan: error: too many processes -- current max is 6 procs (-DNFAIR=2)",
        "pan: error, MA too small, recompile pan.c", "Warning: Search not completed", "unknown",
        "timeout\r", "unknown\n(:time 0.01)", "sat\nunknown\nunsat",
        "parsing\nsolving\nunknown\ndone", "unknown (TIMEOUT)", "s INDETERMINATE",
        "% SZS status GaveUp for f.smt2"}) {
    CAPTURE(text);
    CHECK(verdict(text, 0) == "failed");
  }
  for (const char* text :
       {"pan:1: assertion violated (x<3) (at depth 5)\nWarning: Search not completed",
        "error: max search depth too small\npan:1: invalid end state (at depth 5)", "timeout: 30",
        "unknown option ignored", "  timeout", "result unknown"}) {
    CAPTURE(text);
    CHECK(verdict(text, 0) == "ok");
  }
  CHECK(verdict("pan: out of memory\nWarning: Search not completed", 0) == "program_limit");
  CHECK(verdict("unknown\n(error \"out of memory\")", 101) == "program_limit");
  CHECK(verdict("unknown", 143) == "interrupted");
}

TEST_CASE("a runtime's last words count behind a pipe", "[probe]") {
  for (const std::string& text : Strings{
           "MemoryError",
           kTraceback + "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 7 TiB",
           kTraceback + "OSError: [Errno 12] Cannot allocate memory",
           kTraceback + "RuntimeError: [enforce fail at alloc_cpu.cpp:127] err == 0. "
                        "DefaultCPUAllocator: can't allocate memory: you tried to allocate 8 bytes",
           "terminate called after throwing an instance of 'std::bad_alloc'",
           "memory allocation of 4096 bytes failed", "fatal error: runtime: out of memory",
           "kissat: fatal error: out-of-memory reallocating from 8 to 16 bytes",
           "forrtl: severe (41): insufficient virtual memory",
           "In file 'a.f90', around line 4: Error allocating 400 bytes: Cannot allocate memory",
           "Unhandled exception. System.OutOfMemoryException: Array dimensions exceeded",
           "# There is insufficient memory for the Java Runtime Environment to continue.",
           "Could not reserve enough space for 3145728KB object heap",
           "Exception in thread \"main\" java.lang.OutOfMemoryError\n\tat A.main(A.java:1)",
           "Terminating due to java.lang.OutOfMemoryError: Java heap space",
           "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
           "RangeError: Array buffer allocation failed", "Out of memory."}) {
    CAPTURE(text);
    CHECK(verdict(text, 0) == "program_limit");
    CHECK(verdict(text, 1) == "program_limit");
  }
  CHECK(verdict(kTraceback + "torch.OutOfMemoryError: CUDA out of memory.", 0) == "gpu_memory");
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long messages are wrapped.
TEST_CASE("errors about memory count with a failing status", "[probe]") {
  const std::string tensor =
      "OOM when allocating tensor with shape[16,19] and type float on "
      "/job:localhost/replica:0/task:0/device:";
  const std::map<std::string, Strings> lines{
      {"program_limit",
       {"Out of memory",
        " out of memory",
        "c out of memory",
        "*** picosat: out of memory in 'resize'",
        "cc1plus: out of memory allocating 65536 bytes",
        "bash: xrealloc: cannot allocate 200000064 bytes",
        "-bash: fork: Cannot allocate memory",
        "zstd: error 11 : Allocation error : not enough memory",
        "lua: not enough memory",
        "dd: memory exhausted by input buffer of size 8 bytes",
        "malloc failed",
        "Could not build the table of all moves (out of memory)",
        "Error when reading, out of memory",
        "Caused by:\n    Cannot allocate memory (os error 12)",
        "\033[31mOut of memory\033[0m",
        " 50%|###  |\rout of memory",
        "MemoryError: 3 GB are too many",
        "2027-01-02 11:00:00,123 ERROR the solver for the pressure ran out of memory",
        "Error when building the table: out of memory",
        "usage: solve N\nsolve: out of memory",
        "DefaultCPUAllocator: not enough memory: you tried to allocate 8 bytes.",
        "CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED",
        tensor + "CPU:0 by allocator cpu"}},
      {"gpu_memory",
       {"cuMemAlloc failed: CUDA_ERROR_OUT_OF_MEMORY", "GPUassert: out of memory a.cu 12",
        "CUDA error at a.cu:9 code=2(cudaErrorMemoryAllocation) \"cudaMalloc(&p, n)\"",
        "RuntimeError: cuDNN error: CUDNN_STATUS_ALLOC_FAILED",
        "CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED",
        "cufftPlan3d returned CUFFT_ALLOC_FAILED", "CUSPARSE_STATUS_ALLOC_FAILED",
        "hipMalloc: hipErrorOutOfMemory", "status=hipErrorOutOfMemory",
        "RuntimeError: HIP out of memory. Tried to allocate 2.00 GiB",
        "cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 8 bytes",
        "  (0) Resource exhausted: " + tensor + "GPU:0 by allocator GPU_0_bfc",
        "XlaRuntimeError: RESOURCE_EXHAUSTED: Failed to allocate request for 2.99GiB",
        "terminate called after throwing an instance of 'std::bad_alloc'\n  what():  "
        "std::bad_alloc: cudaErrorMemoryAllocation: out of memory",
        kXlaRetry}}};
  for (const auto& [limit, texts] : lines) {
    for (const std::string& text : texts) {
      CAPTURE(text);
      CHECK(verdict(text, 1) == limit);
      if (!text.starts_with("terminate")) CHECK(verdict(text + "\ndone", 0) == "ok");
    }
  }
}

TEST_CASE("an error about memory that ends a stream counts with any status", "[probe]") {
  for (const std::string text :
       {"\ncc1plus: out of memory allocating 12296 bytes after a total of 8 bytes",
        "virtual memory exhausted: Cannot allocate memory", "Error: std::bad_alloc\n\n",
        "solve: std::bad_alloc", "Out of memory, aborting", "xz: big: Cannot allocate memory",
        "Error: out of memory\nError: out of memory"}) {
    CAPTURE(text);
    CHECK(verdict(text, 0) == "program_limit");
    CHECK(verdict(text + "\ndone", 0) == "ok");
  }
  for (const std::string& text :
       Strings{"class: java.lang.OutOfMemoryError", "test out of memory: passed", "0 out of memory",
               "MemoryError: out of memory, so a smaller block is used", kXlaRetry}) {
    CAPTURE(text);
    CHECK(verdict(text, 0) == "ok");
  }
  CHECK(verdict("CUDA_ERROR_OUT_OF_MEMORY\nError: out of memory", 1) == "gpu_memory");
}

TEST_CASE("talk of memory is no limit", "[probe]") {
  for (const std::string& text :
       Strings{"Picked up JAVA_TOOL_OPTIONS: -XX:+HeapDumpOnOutOfMemoryError "
               "-XX:OnOutOfMemoryError=true",
               "     bool ExitOnOutOfMemoryError     = false",
               "-XX:AbortVMOnException=java.lang.OutOfMemoryError",
               "[0.01s][info][class,load] java.lang.OutOfMemoryError source: shared objects file",
               "Error: 8 RESOURCE_EXHAUSTED: Received message larger than max (5 vs 4)",
               "\tstatus = StatusCode.RESOURCE_EXHAUSTED",
               "usage: solve [-m MB] (stops when out of memory)",
               "  --spill   on error: out of memory, use the disk",
               "If you run out of memory, lower N.",
               "Exit codes: 1 error, 2 out of memory",
               "  3  out of memory",
               "Usage:\n  solve N\n3: out of memory\nout of memory is status 3",
               "                    out of memory",
               "Out of memory errors are reported with status 3",
               "Large values of N make the solver go out of memory",
               "hint: out of memory? Lower N",
               "error: unknown option --out-of-memory",
               "error: bad layout of memory",
               "out of memory, retrying with a smaller block",
               "warning: out of memory for cache, using disk",
               "m.py:3: UserWarning: CUDA out of memory",
               "cache: out of memory, using disk",
               "note: we retry when out of memory",
               "retry.on: java.lang.OutOfMemoryError",
               "out of memory: 0",
               "MemoryError: 0",
               kTraceback + "    known = (MemoryError, Oops)\nNameError: Oops",
               kTraceback + "    except MemoryError:\nSyntaxError: invalid syntax",
               kTraceback + "ImportError: libgomp.so.1: cannot allocate memory in static TLS block",
               "srun: error: Unable to allocate resources: Invalid account",
               "W0102 11:00:00.1 7 bfc_allocator.cc:291] Allocator (GPU_0_bfc) ran out of memory "
               "trying to allocate 2GiB. The caller indicates that this is not a failure",
               fmt::format("{}\n{}ValueError: shapes differ", kXlaRetry, kTraceback)}) {
    CAPTURE(text);
    CHECK(verdict(text, 2) == "failed");
    CHECK(verdict(text, 0) == "ok");
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("a signature is found wherever the reads and the lines fall", "[probe]") {
  const Criteria criteria;
  for (const std::string line : {"timeout", "pan: out of memory", "a hipErrorOutOfMemory"}) {
    for (std::size_t cut = 0; cut < line.size(); ++cut) {
      Output output(criteria);
      const std::string text = std::string(cut, '\n') + line;
      output.add(Output::kStdout, std::string_view(text).substr(0, 2 * cut));
      output.add(Output::kStdout, std::string_view(text).substr(2 * cut));
      Probe probe;
      REQUIRE(output.finish(probe).signatures.size() == 1);
    }
  }
  Output endless(criteria);
  endless.add(Output::kStderr,
              std::string((1 << 20) - 5, 'x') + " std::bad_alloc " + std::string(3 << 20, 'y'));
  Probe probe;
  const Findings& findings = endless.finish(probe);
  REQUIRE(findings.signatures.size() == 1);
  CHECK_THAT(findings.signatures.begin()->second, Has("std::bad_alloc"));
}

TEST_CASE("a signal is the status 128 + its number, and has a name", "[probe]") {
  Sandbox box;
  for (const std::string status : {"134", "SIGABRT", "3,abrt"}) {
    CHECK(box.probe("--time 30s --over-exit " + status, "sh -c 'kill -ABRT $$'").rule ==
          Rule::over_exit);
    CHECK(box.probe("--time 30s --over-exit " + status, "sh -c 'exit 134'").rule ==
          Rule::over_exit);
  }
  CHECK(box.probe("--time 30s --over-exit 137", "sh -c 'kill -KILL $$'").rule == Rule::over_exit);
  CHECK(box.probe("--time 30s --over-exit 6", "sh -c 'kill -ABRT $$'").rule == Rule::exit);
  CHECK(box.probe("--time 30s --ok-exit SIGPIPE", "sh -c 'kill -PIPE $$'").outcome == Outcome::ok);
  CHECK(box.probe("--time 0.1s --ok-exit KILL,TERM", "sleep 9").outcome == Outcome::timeout);
  CHECK_THAT(box.run("howbig run --time 1s --over-exit SIGNONE -- echo {n}").err,
             Has("such as SIGABRT"));
}

TEST_CASE("the user's rules come before the built-in ones", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 30s --fail-pattern '^pan'", "echo pan: out of memory").rule ==
        Rule::fail_pattern);
  CHECK(box.probe("--time 30s --over-pattern 'INDET.*E$'", "echo INDETERMINATE").outcome ==
        Outcome::over);
  CHECK(box.probe("--time 30s --over-exit 137", "sh -c 'exit 137'").limited_by == "program_limit");
  CHECK(box.probe("--time 30s --expect 'errors: 0'", "echo errors: 1").rule == Rule::expect);
  CHECK(box.probe("--time 30s --expect 'errors: 0'", "echo errors: 0").outcome == Outcome::ok);
  CHECK(box.probe("--time 30s --ok-exit 10,20", "true").outcome == Outcome::failed);
  CHECK(box.probe("--time 30s", "sh -c 'exit 20'").outcome == Outcome::failed);
  CHECK_THAT(box.read(".err"), Has("--ok-exit 10,20"));
}

TEST_CASE("a target reports on itself, and the last value wins", "[probe]") {
  const Scalars metrics =
      judged(
          "howbig: seconds=1 states=9\n50%\rhowbig: seconds=1.5 checksum=0012 odd =x y=\r\n"
          "see howbig: states=1\nhowbig: big=123456789012345678901234567890",
          0)
          .metrics;
  CHECK(metrics == Scalars{{"seconds", 1.5},
                           {"states", std::int64_t{9}},
                           {"checksum", "0012"},
                           {"big", "123456789012345678901234567890"}});
}

TEST_CASE("a comma in a metric is never guessed at", "[probe]") {
  const auto limited = [](const std::string& value, const std::string& limit) {
    return judged("howbig: m=" + value, 0, {{"limit", {"m=" + limit}}});
  };
  for (const auto& [text, value] : Scalars{{"0,002", 0.002},
                                           {"-0,500", -0.5},
                                           {"1,5", 1.5},
                                           {"1234,567", 1234.567},
                                           {"1,500e-3", 0.0015},
                                           {"1.234,5", 1234.5},
                                           {"1,234.5", 1234.5},
                                           {"1,234,567", std::int64_t{1234567}},
                                           {"1,234", "1,234"},
                                           {"1,2,3", "1,2,3"}}) {
    CHECK(limited(text, "1e9").metrics.at("m") == value);
  }
  CHECK(limited("1,234", "2000").outcome == Outcome::ok);
  CHECK(limited("1,234", "1").outcome == Outcome::over);
  CHECK(limited("1,234", "2").outcome == Outcome::failed);
  CHECK_THAT(limited("1,234", "2").line, Has("1.234 or 1234"));
  CHECK(judged("howbig: shape=3,4", 0).metrics == Scalars{{"shape", "3,4"}});
}

TEST_CASE("a metric that was asked for is kept after any number of others", "[probe]") {
  std::string text;
  for (int i = 0; i < 3000; ++i) text += fmt::format("howbig: m{}=1\n", i);
  const Probe probe = judged(text + "howbig: states=7 depth=3", 0,
                             {{"limit", {"states=5"}}, {"metric", {"depth=^deep (.*)"}}});
  CHECK(probe.limited_by == "states");
  CHECK(probe.metrics.contains("depth"));
  CHECK(probe.metrics.size() == 1002);
}

TEST_CASE("no part of a secret reaches the record, wherever the output is cut", "[probe]") {
  std::string secret = "QZQZ QZQZ=QZQZ\n";
  while (secret.size() < 4090) secret += "QZ";
  const Sandbox box;
  box.write("secret", secret);
  const auto pad = [](std::size_t size) { return std::string(size, '.'); };
  const Strings texts{
      "howbig: pin=73917391 73917391=1 checksum=73917391 part=" + pad(250) + "73917391",
      "howbig: " + secret,
      "howbig: checksum=" + secret,
      "value " + secret,
      "bad " + pad(290) + secret,
      secret + " bad",
      "Error: out of memory " + secret,
      "bad " + secret + pad(2 << 20),
      pad(32760) + secret + pad(400000),
      pad(400000) + secret + pad(32760),
      pad(32760) + "https://me:QZQZQZ@host " + pad(40000),
      secret + secret + secret + pad(20000) + secret + secret + pad(40000)};
  for (const std::string& text : texts) {
    box.write("text", text);
    box.run(
        "rm -rf r; A_TOKEN=$(cat secret) A_PASSWORD=73917391 howbig run --time 30s --max 1 --out r "
        "--fail-pattern bad --metric 'v=value .(\\w+)' -- sh -c 'cat text; exit {n}'");
    REQUIRE(!box.record().probes.empty());
    // The sandbox's own name is random, and may have those letters.
    CHECK(box.run(R"(grep -rah '' r | sed "s|${PWD##*/}||g" | grep -aE 'QZ|ZQ|[=".:]739173')")
              .out.empty());
  }
}

TEST_CASE("a metric is a budget like any other", "[probe]") {
  Sandbox box;
  const Json result =
      box.run(R"(howbig run --limit states=1e7 --metric 'states=(\d+) stored' --max 35 --json -- )"
              R"(bash -c 'echo 1 stored; echo $((3 ** {n})) stored')")
          .json();
  CHECK(result["largest"] == 14);
  CHECK(result["limited_by"] == "states");
  CHECK(result["growth"]["states"]["formula"] == "3.0^n");
  CHECK(box.probe("--limit states=5", "true").rule == Rule::metric);
}

TEST_CASE("checksums of output, chosen lines and files", "[probe]") {
  Sandbox box;
  const Probe probe =
      box.probe("--time 30s --checksum-lines ^a --output-file f --output-file absent",
                "sh -c 'printf abc | tee f'");
  CHECK(probe.stdout_sha256 == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(probe.checksums == StringMap{{"file:f", probe.stdout_sha256}, {"lines", sha256("abc\n")}});
  CHECK(box.probe("--time 30s --output-file f", "true").checksums.empty());

  box.probe("--time 30s --runs 3", "sh -c 'echo 42; echo took $$ ms'");
  CHECK_THAT(box.read(".err"), Has("two runs of size 1 disagree") && Has("--checksum-lines"));
  box.probe("--time 30s --runs 3 --checksum-lines '^42'", "sh -c 'echo 42; echo took $$ ms'");
  CHECK_THAT(box.read(".err"), !Has("disagree"));
}

}  // namespace howbig::test
