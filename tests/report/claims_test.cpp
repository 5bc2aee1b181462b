// What a report may claim: nothing that was not run, one verdict a size, and no figure without its
// caveats.
#include "support/example_study.hpp"

namespace howbig::test {
namespace {

const Strings kFormats{"markdown", "latex", "csv", "json", "html"};

// Without the page's scripts, which a reader does not see.
std::string shown(const Sandbox& box, const std::string& format) {
  const std::string report = box.run("howbig report r --format " + format).out;
  return report.substr(0, report.find("<script>"));
}

Json instance_in(const Json& report, Size n) {
  for (const Json& instance : report["instances"]) {
    if (instance["n"] == n) return instance;
  }
  return {};
}

// Its work is its size, but for what the file "moods" lists for each run of size 20 in turn.
void write_moody_tool(const Sandbox& box, const std::string& moods) {
  box.write("moods", replace_all(moods, " ", "\n") + "\n");
  box.script("tool", R"sh(work=$1
if [ "$1" = 20 ] && [ -s "$HOME/moods" ]; then
  work=$(head -1 "$HOME/moods"); sed -i 1d "$HOME/moods"
fi
echo "howbig: work=$work")sh");
}

void edit_journal(const Sandbox& box, const std::string& job, const std::string& script) {
  REQUIRE(box.run(fmt::format("sed -i -E '{}' r/jobs/{}/journal.jsonl", script, job)).status == 0);
}

}  // namespace

TEST_CASE("a skipped instance is shown as not run", "[report]") {
  const Sandbox box;
  write_example_study(box, replace_all(kExampleStudy, "[5, 10, 20, 40]", "[5, 10, 20, 30, 40]"));
  box.run("howbig study s/paper.toml --out r");
  for (const std::string& format : kFormats) {
    CHECK_THAT(shown(box, format), Has("not run"));
  }
  CHECK_THAT(shown(box, "csv"), Has("\ninstance,ring,old,40,not run,,,,0,0,"));
  const Json alone = box.run("howbig report r/jobs/ring.old.instances --json").json();
  CHECK(instance_in(alone, 40)["status"] == "not run");
  CHECK_FALSE(instance_in(alone, 40).contains("limited_by"));
  box.run("howbig report r --cactus c.svg");
  CHECK_THAT(box.read("c.svg"), Has("not run"));
}

TEST_CASE("a record's warnings reach every format, with its tool and model", "[report]") {
  const Sandbox box;
  box.write("paper.toml", R"(time = "30s"
max = 2
repeats = 2
agree = ["answer"]
[tool.fickle]
command = ["sh", "-c", "echo {n} $$"]
[model.ring]
instances = [1]
)");
  box.run("howbig study paper.toml --out r");
  if (GENERATE(false, true)) edit_journal(box, "ring.fickle.instances", R"(/"type":"result"/d)");
  for (const std::string& format : kFormats) {
    const StringMap labels{{"csv", "\ninstance,ring,fickle,"}, {"html", R"("series":[0])"}};
    const std::string label = labels.contains(format) ? labels.at(format) : "fickle on ring: ";
    CHECK_THAT(shown(box, format), Has(label) && Has("two runs of size 1 disagree") &&
                                       Has("fickle does not report answer"));
  }
}

TEST_CASE("a table's size has the verdict that its limit rests on", "[report]") {
  const Sandbox box;
  box.write("t.csv", "n,time\n10,1\n20,TO\n20,TO\n20,9\n21,TO\n");
  CHECK_THAT(box.run("howbig report --time 10s t.csv").out,
             Has("| t | 20 |") && Has("| 20 | fits \\[1/3\\] |"));
  const Json instance = instance_in(box.run("howbig report --time 10s t.csv --json").json(), 20);
  CHECK(instance["status"] == "ok");
  CHECK_FALSE(instance.contains("median_seconds"));
  CHECK_THAT(box.run("howbig report --time 10s t.csv --format html").out,
             Has(R"("x":20.0,"y":9.0,"mark":"at_least")") && Has("n=21: over budget"));
}

TEST_CASE("an overrun is drawn, with what ran out", "[report]") {
  const auto [options, rows, label, strip] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"--limit states=50", "n,states\n1,10\n2,60\n", "states", "over 50"},
           {"--cpu-time 5s", "n,cpu\n1,1\n2,6\n", "CPU time (s)", "over 5 s"},
           {"--gpu-memory 1GiB", "n,gpu memory (MiB)\n1,9\n2,2000\n", "GPU memory (MiB)",
            "over 1 GiB"},
           {"--time 5s", "n,time\n1,1\n2,OOM\n", "M: out of memory", "over budget"},
           {"--time 5s", "n,time\n2,OOM\n", "M: out of memory", "over budget"}}));
  const Sandbox box;
  box.write("t.csv", rows);
  CHECK_THAT(box.run("howbig report t.csv --format html --plot p.svg " + options).out,
             Has(R"("mark":"over")"));
  CHECK_THAT(box.read("p.svg"), Has(label) && Has(strip));
}

TEST_CASE("a search's sizes are decided by as many runs as it used", "[report]") {
  const Sandbox box;
  write_moody_tool(box, "20 99 99 99 99");
  box.run("howbig run --limit work=50 --sizes 10,20 --runs 3 --out r -- ./tool {n}");
  const Json report = box.run("howbig report r --json").json();
  CHECK(report["limits"][0]["largest"] == 10);
  CHECK(instance_in(report, 20)["status"] == "over");
  CHECK(instance_in(report, 20)["passes"] == 1);
}

TEST_CASE("a search and the instances agree on a size that both ran", "[report]") {
  const Sandbox box;
  const std::string first = GENERATE("instances", "search");
  const std::string second = first == "search" ? "instances" : "search";
  box.write("paper.toml", R"(limit.work = 25
sizes = "10,20,30"
[tool.t]
command = ["./tool", "{n}"]
[model.m]
search = true
instances = [20]
)");
  write_moody_tool(box, "99 99 99 99");
  box.run(fmt::format("howbig study paper.toml --out r --only '*{}'", first));
  box.write("moods", "");
  box.run(fmt::format("howbig study paper.toml --out r --only '*{}'", second));
  const Json report = box.run("howbig report r --json").json();
  CHECK(instance_in(report, 20)["status"] == "ok");
  CHECK(report["limits"][0]["largest"] == 20);
  CHECK(shown(box, "markdown").contains("overturns the search's verdict on size 20") ==
        (first == "search"));
}

TEST_CASE("a size whose cost collapsed is not shown as fitting", "[report]") {
  const Sandbox box;
  box.write("t.csv", "n,time\n1,0.01\n1000,0.1\n1000000,1\n1000000000,5\n4294967296,0.01\n");
  const std::string budget = GENERATE("", "--time 10s");
  const Json report = box.run("howbig report t.csv --json " + budget).json();
  CHECK(instance_in(report, 4294967296)["status"] == "collapsed");
  CHECK_FALSE(instance_in(report, 4294967296).contains("median_seconds"));
  CHECK(std::ranges::count_if(report["notes"].get<Strings>(), [](const std::string& note) {
          return note.contains("cost collapses");
        }) == 1);
}

TEST_CASE("rows that are said to be left out are not shown", "[report]") {
  const Sandbox box;
  box.write("t.csv", "tool,n,time\na,1,0.01\na,10,0.1\na,100,1\na,1000,5\nb,2000,7\n");
  const std::string command = "howbig report t.csv --time 10s --min 5 --max 500 --plot p.svg ";
  CHECK_THAT(box.run(command + "--format markdown").out,
             Has("size 1 are left out") && Has("size 2000 are left out") && Has("\n| 10 |") &&
                 !Has("\n| 1 |") && !Has("\n| 1000 |"));
  CHECK(box.run(command + "--json").json()["instances"].size() == 2);
}

TEST_CASE("a metric is said once only if tools agree on it", "[report]") {
  const Sandbox box;
  const auto [metric_of_b, head] =
      GENERATE(std::pair{"states", "| n | states | a | b |"},
               std::pair{"other", "| n | a: time (s) | states | b: time (s) | states |"});
  box.write("paper.toml", fmt::format(R"(time = "30s"
[tool.a]
command = ["echo", "howbig: states={{n}}"]
[tool.b]
command = ["echo", "howbig: {}={{n}}"]
[model.m]
instances = [7]
)",
                                      metric_of_b));
  box.run("howbig study paper.toml --out r");
  CHECK_THAT(box.run("howbig report r --columns time,states").out, Has(head));
}

TEST_CASE("a computed value has a column only if the tools compute it alike", "[report]") {
  const Sandbox box;
  const auto [factor, head] = GENERATE(std::pair{2, "| n | twice |"}, std::pair{3, "| n | a"});
  box.write("paper.toml",
            fmt::format("time = 30\ninstances = [7]\ncommand = ['true', '{{twice}}']\n"
                        "[tool.a]\nlet.twice = '2*n'\n[tool.b]\nlet.twice = '{}*n'\n",
                        factor));
  CHECK_THAT(box.run("howbig study paper.toml --out r -q && howbig report r").out, Has(head));
}

TEST_CASE("times of single runs tie if they are nearly equal", "[report]") {
  const Sandbox box;
  box.write("t.csv",
            "tool,n,time\na,1,1.00\nb,1,1.03\nc,1,1.2\n"
            "a,2,2.00\na,2,2.00\nb,2,2.06\nb,2,2.06\nc,2,3\n");
  CHECK_THAT(box.run("howbig report t.csv").out,
             Has("| 1 | **1.00** | **1.03** | 1.20 |") && Has("| 2 | **2.00** | 2.06 | 3.00 |"));
}

TEST_CASE("a table's large counts stay exact", "[report]") {
  const std::string count = GENERATE("9007199254740993", "36893488147419103233");
  const Sandbox box;
  box.write("t.csv", "n,states\n1," + count + "\n");
  for (const std::string format : {"markdown", "csv", "json"}) {
    CHECK_THAT(box.run("howbig report t.csv --limit states=1e30 --format " + format).out,
               Has(count));
  }
}

TEST_CASE("a limit is shown with the law of its own resource", "[report]") {
  Sandbox box;
  std::string table = "n,time,cpu,gpu memory (MiB),my_states\n";
  for (int n = 1; n <= 64; n *= 2) {
    table += fmt::format("{0},{0},{1},{2},{3}\n", n, n * n, n * n * n, n * n * n * n);
  }
  box.write("t.csv", table + "65,65,4225,274625,17850625\n");
  const auto limits = [&](const std::string& options) {
    return box.run("howbig report t.csv --table limits " + options).out;
  };
  CHECK_THAT(limits("--time 1h --cpu-time 4100s"), Has("by CPU time.") && Has("| n^2.0 ± 0.1 |"));
  CHECK_THAT(limits("--time 1h --gpu-memory 270000MiB"),
             Has("by GPU memory.") && Has("| n^3.0 ± 0.1 |"));
  CHECK_THAT(limits("--time 1h --limit my_states=17e6"), Has("| n^4.0 ± 0.1 |"));
  CHECK_THAT(limits("--time 1h --max 65"),
             Has("| ≥ 65 | time: n^1.0 ± 0.1 |") && Has("largest allowed"));
  CHECK_THAT(limits("--limit my_states=1e9 --max 65 --format latex"),
             Has(R"(my\_states:\,$n^{4.0}$)"));
}

TEST_CASE("times and memory are legible at any magnitude", "[report]") {
  Sandbox box;
  const auto report = [&](const std::string& rows) {
    box.write("t.csv", "n,time (us),memory (B)\n" + rows);
    return box.run("howbig report t.csv").out;
  };
  CHECK_THAT(report("10,3.1,2048\n80,25.2,40960\n"),
             Has("| time (µs) | KiB |") && Has("| 3.10 | 2.0 |") && Has("| 25.2 | 40.0 |"));
  CHECK_THAT(report("1,0.004,64\n"), Has("| time (ns) | bytes |") && Has("| 4.00 | 64.0 |"));
  CHECK_THAT(report("1,3.1,64\n2,250,2048\n3,9e7,1073741824\n"),
             Has("| 3.1e-6 | 6.1e-5 |") && Has("| 0.00025 | 0.0020 |") && Has("| 90.0 | 1024 |"));
}

TEST_CASE("records of one tool from different builds are flagged", "[report]") {
  const Sandbox box;
  write_example_study(box);
  box.write("s/ring.pml", "ring");
  box.write("s/mesh.pml", "mesh");
  box.run("howbig study s/paper.toml --out r");
  CHECK_THAT(shown(box, "markdown"), Has("## Limits") && !Has("different builds"));

  const auto [job, key] = GENERATE(std::pair{"ring.old.search", "target.executable"},
                                   std::pair{"ring.old.search", "target.file.ring.pml"},
                                   std::pair{"mesh.old.instances", "target.executable"});
  edit_journal(box, job, fmt::format(R"(s/"{}":."value":"/&x/)", key));
  for (const std::string& format : kFormats) {
    CHECK_THAT(shown(box, format), Has("different builds") && Has(key));
  }
  CHECK_THAT(box.run("howbig report r --only new").out,
             Has("## Limits") && !Has("different builds"));
  box.run("howbig report r --plot p.svg");
  CHECK_THAT(box.read("p.svg"), Has("old (mixed builds)"));

  edit_journal(box, job, fmt::format(R"(s/"type":"probe",/&"changed_files":["{}"],/)", key));
  CHECK_THAT(shown(box, "markdown"), Has("## Limits") && !Has("different builds"));
}

}  // namespace howbig::test
