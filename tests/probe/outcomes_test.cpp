#include "probe/output.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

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

TEST_CASE("a signature is found wherever the reads and the lines fall", "[probe]") {
  const Criteria criteria;
  for (const Signature& signature : signatures()) {
    for (std::size_t cut = 0; cut < signature.text.size(); ++cut) {
      Output output(criteria);
      const std::string text = std::string(cut, '\n') + std::string(signature.text);
      output.add(Output::kStdout, std::string_view(text).substr(0, 2 * cut));
      output.add(Output::kStdout, std::string_view(text).substr(2 * cut));
      Probe probe;
      REQUIRE(output.finish(probe).signatures.contains(&signature));
    }
  }
  Output endless(criteria);
  endless.add(Output::kStderr,
              std::string((1 << 20) - 5, 'x') + "std::bad_alloc" + std::string(3 << 20, 'y'));
  Probe probe;
  CHECK_THAT(endless.finish(probe).signatures.begin()->second, Has("std::bad_alloc"));
}

TEST_CASE("the user's rules come before the built-in ones", "[probe]") {
  Sandbox box;
  CHECK(box.probe("--time 30s --fail-pattern '^pan'", "echo pan: out of memory").rule ==
        "fail-pattern");
  CHECK(box.probe("--time 30s --over-pattern 'INDET.*E$'", "echo INDETERMINATE").outcome ==
        Outcome::over);
  CHECK(box.probe("--time 30s --over-exit 137", "sh -c 'exit 137'").limited_by == "program_limit");
  CHECK(box.probe("--time 30s --expect 'errors: 0'", "echo errors: 1").rule == "expect");
  CHECK(box.probe("--time 30s --expect 'errors: 0'", "echo errors: 0").outcome == Outcome::ok);
  CHECK(box.probe("--time 30s --ok-exit 10,20", "true").outcome == Outcome::failed);
  CHECK(box.probe("--time 30s", "sh -c 'exit 20'").outcome == Outcome::failed);
  CHECK_THAT(box.read(".err"), Has("--ok-exit 10,20"));
}

TEST_CASE("a target reports on itself, and the last value wins", "[probe]") {
  Scalars metrics;
  for (const char* line :
       {"howbig: seconds=1 states=9", "50%\rhowbig: seconds=1.5 checksum=0012 odd =x y=\r",
        "see howbig: states=1", "howbig: big=123456789012345678901234567890"}) {
    read_report_line(line, metrics);
  }
  CHECK(metrics == Scalars{{"seconds", 1.5},
                           {"states", std::int64_t{9}},
                           {"checksum", "0012"},
                           {"big", "123456789012345678901234567890"}});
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
  CHECK(box.probe("--limit states=5", "true").rule == "metric");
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
