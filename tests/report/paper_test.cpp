// What goes into a paper: tables that fit, digits that are known, and plots that can be read.
#include <random>
#include <set>

#include "plot/axes.hpp"
#include "plot/frame.hpp"
#include "report/magnitudes.hpp"
#include "support/example_study.hpp"

namespace howbig::test {
namespace {

// Each tool is slower than the last, and the third runs out of memory.
std::string table_of_tools(int tools, int sizes, const std::string& name, Size unit) {
  std::string table = "tool,n,time,memory (MiB)\n";
  for (int tool = 1; tool <= tools; ++tool) {
    for (int n = 1; n <= sizes; ++n) {
      for (const double noise : {1.0, 1.07}) {
        const std::string time =
            tool == 3 && n > 4 ? "OOM" : fmt::format("{}", 0.01 * noise * tool * n * n);
        table += fmt::format("{}{},{},{},{}\n", name, tool, n * unit, time, 7 * n * tool);
      }
    }
  }
  return table;
}

}  // namespace

TEST_CASE("tables and plots fit a page or a column", "[report]") {
  const auto [tools, sizes, name, unit] = GENERATE(table<int, int, std::string, Size>(
      {{6, 12, "tool", 1},
       {9, 70, "solver with a name that runs ON/and_on_WWWWWWWWWWWWWWWWWWWW", 1000000000000003}}));
  const auto [width, style] = GENERATE(std::pair{"page", "12pt"}, std::pair{"column", "twocolumn"});
  const Sandbox box;
  box.write("t.csv", table_of_tools(tools, sizes, name, unit));
  box.write("paper.tex",
            fmt::format(R"(\documentclass[{}]{{article}}\usepackage{{booktabs,graphicx}}
\begin{{document}}\input{{t}}\noindent\includegraphics{{p}}\end{{document}})",
                        style));
  const Reply latex = box.run(
      fmt::format("howbig report t.csv --time 2s --width {} --format latex --plot p.pdf > t.tex && "
                  "pdflatex -halt-on-error paper.tex",
                  width));
  CHECK(latex.status == 0);
  CHECK_THAT(latex.out, Has("Output written") && !Has("Overfull"));
}

TEST_CASE("a figure of many panels comes in pages that fit", "[report]") {
  const auto [models, width, pages] = GENERATE(table<int, std::string, int>(
      {{11, "column", 1}, {12, "page", 1}, {13, "column", 2}, {40, "page", 3}}));
  const Sandbox box;
  std::string study = "limit.w = 9\n[tool.t]\ncommand = ['echo', 'howbig: w={n}']\n";
  for (int i = 1; i <= models; ++i) study += fmt::format("[model.m{}x]\ninstances = [5]\n", i);
  box.write("paper.toml", study);
  box.run("howbig study paper.toml --out r");
  const Reply reply =
      box.run("howbig report r --columns w --plot p.pdf --width " + width + " && pdfinfo p.pdf");
  CHECK(number_field(reply.out, "Pages") == pages);
  CHECK(reply.err.contains(fmt::format("has {} pages", pages)) == (pages > 1));
  constexpr double kHeightOfArticle = 548;
  CHECK(to_number(split(field(reply.out, "Page size").value(), " ").at(2)).value() <
        kHeightOfArticle);
  const std::string text = box.run("pdftotext p.pdf -").out;
  for (int i = 1; i <= models; ++i) CHECK_THAT(text, Has(fmt::format("m{}x", i)));
}

TEST_CASE("decimal points line up, with or without an exponent", "[report]") {
  const Sandbox box;
  box.write("t.csv", "n,time\n1,3.1e-6\n2,0.00025\n3,9\n");
  box.write(
      "paper.tex",
      R"(\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document})");
  // Each has one digit before its point.
  const std::string starts =
      box.run(
             R"(howbig report t.csv --format latex > t.tex && pdflatex paper.tex >&2 && pdftotext -bbox paper.pdf - | )"
             R"(awk -F '"' '/>[0-9][.][0-9]/ { printf "%.1f\n", $2 }')")
          .out;
  const auto places = split(starts, "\n");
  REQUIRE(places.size() == 3);
  CHECK(std::ranges::count(places, places.front()) == 3);
}

TEST_CASE("a number has only the digits that are known", "[report]") {
  const auto text = [](double middle, double least, double most) {
    const Spread written = with_spread(middle, least, most, 3);
    return written.middle + " " + written.spread;
  };
  CHECK(text(1.2034, 1.15, 1.25) == "1.20 ± 0.05");
  CHECK(text(12.34, 11, 13) == "12 ± 1");
  CHECK(text(0.0035, 0.0021, 0.0115) == "0.0035 (0.0021–0.011)");
  CHECK(text(100.1, 100, 100.2) == "100 ");
  CHECK(legible(9.996, 3) == "10.0");

  const Sandbox box;
  box.write("t.csv", "n,time\n500000,0.4\n1234567,0.99\n1246000,1.01\n");
  CHECK_THAT(box.run("howbig report t.csv --time 1s --table limits").out,
             Has("| 1230000 |") && Has("rounded down"));
  CHECK(box.run("howbig report t.csv --time 1s --json").json()["limits"][0]["largest"] == 1234567);
  box.run("howbig run --limit w=4100 --multiple-of 32 --out r -- echo howbig: w={n}");
  CHECK_THAT(box.run("howbig report r --table limits").out, Has("| 4096 |"));
}

TEST_CASE("metrics reach every format, and can be chosen", "[report]") {
  Sandbox box;
  write_example_study(box);
  box.run("howbig study s/paper.toml --out r");
  const auto report = [&](const std::string& options) {
    return box.run("howbig report r " + options);
  };
  CHECK_THAT(report("--columns states,work").out, Has("| Model | n | states | new | old |") &&
                                                      Has("| ring | 10 | 10 | **20** | 100 |") &&
                                                      Has("| new | **50** | 50 | 100 |") &&
                                                      Has("The tools agree on the"));
  CHECK_THAT(report("--columns work --format latex").out, Has("\\textbf{20}") && !Has("time (s)"));
  CHECK_THAT(report("--format csv").out, Has(",states,work\n") && Has(",50,100\n"));
  CHECK(report("--json").json()["limits"][0]["metrics"]["work"] == 100);
  CHECK_THAT(report("--columns gpu-memory").err, Has("no run has"));
  CHECK_THAT(report("--columns stats").err, Has("no run has 'stats'") && Has("states"));
  CHECK_THAT(report("--only 'old on mesh'").out,
             Has("old") && Has("mesh") && !Has("new") && !Has("ring"));

  const std::size_t runs = split(box.read("calls"), "\n").size();
  CHECK(report("--table probes --json").json()["probes"].size() == runs);
  CHECK(split(report("--table probes --format csv").out, "\n").size() == runs + 1);
  CHECK_THAT(report("--table probes").out, Has("| states | work |"));

  box.run(R"(sed -i '/"type":"result"/d; /"index":3,/d' r/jobs/mesh.old.instances/journal.jsonl)");
  CHECK_THAT(report("").out, Has("Only 2 of 3 repeats so far."));
}

TEST_CASE("--only hides no disagreement, and an error has its reason", "[report]") {
  const Sandbox box;
  write_example_study(
      box, replace_all(kExampleStudy, "[tool.old]",
                       "[tool.gone]\ncommand = ['./gone', '{n}']\n[tool.old]\nenv.SKEW = 2"));
  box.run("howbig study s/paper.toml --out r");
  CHECK_THAT(box.run("howbig report r --only new").out,
             Has("The tools' results disagree.") && !Has("nothing was compared"));
  for (const std::string format : {"markdown", "latex", "csv", "json"}) {
    CHECK_THAT(box.run("howbig report r --format " + format).out, Has("./gone"));
  }
}

TEST_CASE("any axis has ticks to read it by", "[report]") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> power(-7, 12);
  for (int round = 0; round < 200; ++round) {
    const double least = std::pow(10, power(random));
    Axis axis{.is_log = round % 2 == 0};
    span(axis, {least, least * (1 + std::pow(10, power(random) / 2))}, 0.05);
    add_ticks(axis, round % 3 == 0);
    CAPTURE(axis.low, axis.high, axis.is_log);
    CHECK(axis.ticks.size() >= 2);
    CHECK(std::ranges::all_of(axis.ticks,
                              [](const Tick& tick) { return to_number(tick.label) == tick.at; }));
  }
}

TEST_CASE("overruns hide neither each other nor the rest", "[report]") {
  Chart chart{"", {"n"}, {"time"}};
  for (std::size_t tool = 0; tool < 8; ++tool) {
    chart.curves.push_back({"", tool, {{1, 1}, {5, 2}, {9, 3}, {10, 0, Mark::over}}});
  }
  chart.curves.front().points.push_back({1e9, 0, Mark::over});
  frame(chart, {"over 4 s", 4});
  std::set<double> lanes;
  for (const Curve& curve : chart.curves) lanes.insert(curve.points.at(3).y);
  CHECK(lanes.size() == 8);
  CHECK(*lanes.begin() > 4);
  CHECK(chart.x.share(9) > 0.5);
  CHECK(chart.curves.front().points.back().tag == "1e9 →");
}

TEST_CASE("a plot has the resources that matter, and every tool", "[report]") {
  const Sandbox box;
  box.write("t.csv", "tool,n,time,memory (MiB)\na,1,0.1,4\na,2,0.5,5\na,3,TO,5\nb,1,error,\n");
  box.run("howbig report t.csv --time 1s --memory 1GiB --plot p.svg --cactus c.svg");
  CHECK_THAT(box.read("p.svg"),
             Has("time (s)") && !Has("MiB") && Has(">b<") && Has("failed") && Has("proof"));
  CHECK_THAT(box.read("c.svg"), Has("b (solved none"));
}

}  // namespace howbig::test
