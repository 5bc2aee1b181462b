#include "cli/command.hpp"
#include "order/pattern.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("each status has its exit status and its output", "[cli]") {
  const auto [arguments, status, code, out] =
      GENERATE(table<std::string, std::string, int, std::string>(
          {{"--limit x=20 -- echo howbig: x={n}", "found", 0, "20\n"},
           {"--limit x=100 --powers-of 3 -- echo howbig: x={n}", "found", 0, "81\n"},
           {"--limit x=100 --multiple-of 8 -- echo howbig: x={n}", "found", 0, "96\n"},
           {"--time 30s --max 1e3 -- true {n}", "max", 0, "1000\n"},
           {"--time 50ms -- sleep 2{n}", "none", 1, ""},
           {"--time 30s -- test {n} -lt 50", "failed", 3, ""},
           {"--time 30s --spend 100ms -- sleep 2{n}", "unfinished", 4, ""},
           {"--time 30s -- true {n}", "unfinished", 4, ""}}));
  const Sandbox box;
  const Reply reply = box.run("howbig run --out r " + arguments);
  CHECK(reply.status == code);
  CHECK(reply.out == out);
  const Json result = box.run("howbig status r --json").json();
  CHECK(result["status"] == status);
  CHECK(result["probes"] == box.record().probes.size());
  CHECK(result["out"] == "r");
}

TEST_CASE("bad input is refused, with its cause, before anything is launched or written", "[cli]") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>(
      {{"run -- touch {n}", "there is no budget"},
       {"run --time 1s", "no command to run"},
       {"run --time 1s -- touch x", "no {n}"},
       {"run --time 1s -- touch {n} {n*2}", "--let"},
       {"run --time 1s touch {n}", "then --, then the command"},
       {"run --tim 1s -- touch {n}", "did you mean '--time'"},
       {"run --time --max 3 -- touch {n}", "--time"},
       {"run --time 1s --time 2s -- touch {n}", "given twice"},
       {"run --time 0 -- touch {n}", "above 0"},
       {"run --memory 4096 -- touch {n}", "needs a unit"},
       {"run --time 1s --min 9 --max 3 -- touch {n}", "--max: 3 is below"},
       {"run --time 1s --runs 2 -- touch {n}", "odd"},
       {"run --time 1s --tolerance 5 -- touch {n}", "like 5%"},
       {"run --time 1s --expect '(' -- touch {n}", "not a regular expression"},
       {"run --time 1s --stdin absent -- touch {n}", "cannot read absent"},
       {"run --time 1s --cwd absent -- touch {n}", "does not exist"},
       {"run --time 1s --from absent -- touch {n}", "no record in absent"},
       {"run --time 1s --resume -- touch {n}", "needs --out"},
       {"run --time 1s --out plain/r -- touch {n}", "cannot create"},
       {"run --time 1s -- ./absent {n}", "does not exist"},
       {"run --time 1s -- ./plain {n}", "chmod +x"},
       {"run --time 1s -- plain {n}", "write ./plain"},
       {"run --time 1s -- ./windows {n}", "Unix line endings"},
       {"forecast --time 1h -- touch {n}", "--spend"},
       {"stauts r", "did you mean 'status'"},
       {"status absent", "no record"}}));
  const Sandbox box;
  box.write("plain", "");
  box.run("printf '#!/bin/sh\\r\\n' > windows; chmod +x windows");
  const Reply reply = box.run("howbig " + arguments);
  CHECK(reply.status == 2);
  CHECK(reply.out.empty());
  CHECK_THAT(reply.err, Has(message));
  CHECK(box.run("ls").out == "plain\nwindows\n");
}

TEST_CASE("a failure is shown with its size, status and last output", "[cli]") {
  const Sandbox box;
  const Reply reply = box.run(
      R"(howbig run --time 30s --out r -- sh -c 'test {n} -lt 9 || { printf "too \033[31mwide\n" >&2; exit 7; }')");
  CHECK_THAT(reply.err, Has("breaks at size 9") && Has("exit 7") && Has("wide") && !Has("\033"));
  CHECK_THAT(
      box.run("howbig status r --probe " + std::to_string(box.record().probe_at(9, false)->index))
          .out,
      Has("wide"));
}

TEST_CASE("looking never executes anything", "[cli]") {
  const Sandbox box;
  const std::string order =
      " --time 30s --max 1 --prepare 'touch ran' --describe 'd=touch ran; echo' -- sh -c 'touch "
      "ran' {n}";
  box.run("howbig run --out r" + order + "; rm ran");
  CHECK(box.run("howbig run --dry-run" + order +
                " && howbig status r && howbig report r --format html && howbig compare r r")
            .status == 0);
  CHECK(box.run("ls").out == "r\n");
}

TEST_CASE("each run measures afresh, and --from only saves it time", "[cli]") {
  const Sandbox box;
  const std::string order = " --limit x=5000 -- echo howbig: x={n}";
  box.run("howbig run --quiet" + order + "; howbig run --quiet" + order);
  CHECK(box.read(".err").empty());
  const auto folders = list_folder(box / "howbig-runs");
  REQUIRE(folders.size() == 2);
  CHECK(box.run("howbig run --json --from " + folders[0].string() + order).json()["probes"] == 2);
}

TEST_CASE("--from also takes a table, of one series", "[cli]") {
  Sandbox box;
  box.write("old.csv", "n,x\n1,11\n10,110\n100,10010\n200,40010\n");
  const auto probes = [&](const std::string& hints) {
    const Json result = box.run("howbig run --json --limit x=30000 " + hints +
                                " -- sh -c 'echo howbig: x=$(({n} * {n} + 10))'")
                            .json();
    CHECK(result["largest"] == 173);
    return result["probes"].get<int>();
  };
  CHECK(probes("--from old.csv") < probes(""));

  box.write("two.csv", "tool,n,seconds\na,1,1\na,2,2\nb,1,3\nb,2,6\n");
  box.write("new.csv", "tool,n,seconds\na,1,1\n");
  CHECK_THAT(box.run("howbig next --time 9s --from two.csv new.csv").err,
             Has("--from") && Has("2 series"));
  CHECK(box.run("howbig next --time 9s --where tool=a --from two.csv new.csv").status == 0);
}

TEST_CASE("a forecast gives an interval, or says that it cannot tell", "[cli]") {
  const Sandbox box;
  const Json result = box.run(
                             "howbig forecast --limit seconds=1h --spend 2s --json -- sh -c 'echo "
                             "howbig: seconds={n}e-3; sleep {n}e-5'")
                          .json();
  CHECK(result["status"] == "estimated");
  CHECK(result["low"] <= 3'600'000);
  CHECK(result["high"] >= 3'600'000);
  CHECK(result["estimate"].get<double>() == Approx(3.6e6).epsilon(0.5));
  const Reply flat = box.run(R"(printf 'n,time\n1,1\n9,1\n' | howbig forecast --time 1h -)");
  CHECK(flat.status == 4);
  CHECK_THAT(flat.err, Has("cannot tell"));
}

TEST_CASE("a terminal gets a live line, in colour unless told otherwise", "[cli]") {
  const Sandbox box;
  const std::string run =
      "TERM=xterm script -qec 'howbig run --time 30s --max 1 -- sleep 0.6{n}' /dev/null";
  CHECK_THAT(box.run("NO_COLOR= " + run).out, Has("s left") && Has("\033[32m"));
  CHECK_THAT(box.run("NO_COLOR=1 " + run).out, Has("s left") && !Has("\033[32m"));
}

TEST_CASE("help, the manual page, completions and the reference know every option", "[cli]") {
  const Sandbox box;
  const std::string page = replace_all(box.run("howbig manual man").out, "\\-", "-");
  const std::string zsh = box.run("howbig manual zsh | tee z").out;
  const std::string reference = read_file(SOURCE_FOLDER "/docs/reference.md").value_or("");
  for (const Command& command : commands()) {
    const std::string help = box.run(fmt::format("howbig {} --help", command.name)).out;
    for (const Option& option : command.options) {
      CAPTURE(command.name, option.name);
      const Pattern whole_name(fmt::format(R"(--{}([^\w-]|$))", option.name));
      for (const std::string& text : {help, page, zsh, reference}) {
        CHECK(whole_name.first_line(text));
      }
    }
  }
  CHECK(box.run("zsh -n z").status == 0);
  CHECK(box.run("source <(howbig manual bash); COMP_WORDS=(howbig run --tol); COMP_CWORD=2; "
                "_howbig; echo $COMPREPLY")
            .out == "--tolerance\n");
}

TEST_CASE("one real stall or crash does not decide a search", "[cli]") {
  const auto [budget, accident] = GENERATE(
      table<std::string, std::string>({{"--time 2s --limit work=500", "sleep 9"},
                                       {"--limit seconds=0.5", "echo howbig: seconds=9; exit"},
                                       {"--limit work=500 --runs 3", "kill -SEGV $$"}}));
  const int place = GENERATE(1, 2, 3);
  const Sandbox box;
  box.script("target", fmt::format("echo >> runs; if [ $(wc -l < runs) = {} ]; then {}; fi\n"
                                   "echo howbig: work=$1 seconds=$1e-3",
                                   place, accident));
  CHECK(box.run("howbig run --tolerance 0 " + budget + " -- ./target {n}").out == "500\n");
}

}  // namespace howbig::test
