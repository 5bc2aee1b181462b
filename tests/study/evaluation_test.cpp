// --let, --vary, --chance and files, through the executable. Budgets are on a metric, to be exact.
#include <set>

#include "base/folders.hpp"
#include "order/variables.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

struct Evaluation {
  Sandbox box;

  Evaluation() {
    box.script("work", "echo howbig: work=$(($1)); echo howbig: answer=${2:-0}");
    // Half of its instances need up to (n/10)^3, from a quarter to twice that.
    box.script("random",
               "echo howbig: work=$(($1 * $1 * $1 * (250 + $2 % 1500) / 1000000)) ; echo howbig: "
               "answer=$2");
  }
};

}  // namespace

TEST_CASE("expressions are read as on paper", "[study]") {
  const auto value = [](const std::string& expression) {
    return computed_at({{"x", expression}}, 50).at("x");
  };
  CHECK(value("n^2 - 2*n/4 + 1") == "2476");
  CHECK(value("2**n") == "1125899906842624");
  CHECK(value("-2^2 + 2^3^2 + 10 - 3 - 2") == "513");
  CHECK(value("4.26 * n") == "213");
  for (const char* whole : {"ceil(2*n*1.1) - 100", "floor(0.58*n) - 19", "round(0.29*n) - 5",
                            "floor((20*n)^(1/3))", "7 + floor(log(20*n)/log(10))"}) {
    CHECK(value(whole) == "10");
  }
  CHECK(out_of_range({{"x", "2^n + 1"}}, 53) == "x");
  CHECK(value("1/n") == "0.02");
  CHECK(value("0.1 * 3") == "0.3");
  CHECK(value("max(1, floor(sqrt(n)), n % 8) * 1e3") == "7000");
  for (const char* bad : {"", "n +", "2n", "(n", "m", "sin(n)", "sqrt(1, 2)", "n²"}) {
    CHECK_THROWS_AS(value(bad), UserError);
  }
}

TEST_CASE_METHOD(Evaluation, "a computed size is passed, shown, and kept within 2^53", "[study]") {
  const Json found =
      box.run("howbig run --json --out r --limit work=1e6 --let m=n^2 --let k=m+1 -- ./work {k}")
          .json();
  CHECK(found["largest"] >= 990);
  CHECK(found["over"] >= 1000);
  CHECK(found["let"]["m"] ==
        std::to_string(found["largest"].get<Size>() * found["largest"].get<Size>()));
  CHECK_THAT(box.run("howbig report r").out,
             Has("| " + found["let"]["m"].get<std::string>() + " |"));
  const Json most =
      box.run("howbig run --json --out s --limit work=1e30 --let m=2^n -- ./work {m}").json();
  CHECK(most["status"] == "max");
  CHECK(most["let"]["m"] == "9007199254740992");
  CHECK_THAT(box.run("howbig run --time 1s --min 0 --let h=1/n -- true {h}").err,
             Has("change --min"));
  CHECK_THAT(box.run("howbig run --time 1s --let h=3 -- true {h}").err, Has("has no {n}"));
  CHECK_THAT(box.run("howbig run --time 1s --let seed=n -- true {n}").err, Has("howbig's own"));
}

TEST_CASE_METHOD(Evaluation, "a frontier has a bound for each combination of values", "[study]") {
  const std::string run =
      "howbig run --out r --tolerance 0 --limit work=1000 --vary c=0,100 --let 'm=k*n+c' ";
  CHECK(box.run(run + "--vary k=1,4 -- ./work {m}").out ==
        "0\t1\t1000\n0\t4\t250\n100\t1\t900\n100\t4\t225\n");
  CHECK_FALSE(box.record("r/jobs/c=0+k=4.work.search").header.hints.empty());
  CHECK_THAT(box.run(run + "--vary k=1,4 -- ./work {m}").err, Has("--resume"));
  const Json frontier =
      box.run(run + "--vary k=2000 --resume --json -- ./work {m}").json()["frontier"];
  CHECK(frontier[1]["values"] == Json{{"c", "0"}, {"k", "4"}});
  CHECK(frontier[1]["largest"] == 250);
  CHECK(frontier[2]["status"] == "none");
  CHECK(box.run("howbig resume r").out.ends_with("100\t2000\tnone\n"));
  REQUIRE(box.run("howbig report r --plot f.svg").status == 0);
  CHECK_THAT(box.read("f.svg"), Has("largest n") && !Has("size n"));
  CHECK_THAT(box.run("howbig run --time 1s --vary k=1,2 -- true {n}").err, Has("never used"));
  CHECK_THAT(box.run("howbig run --time 1s --vary k=1,1 -- true {n} {k}").err, Has("twice"));
}

TEST_CASE_METHOD(Evaluation, "an ablation varies a tool's flags and options", "[study]") {
  box.script("tool", "echo howbig: work=$(($1 * $# * OMP_NUM_THREADS))");
  box.write("s.toml", R"(limit.work = 120
tolerance = 0
[tool.mine]
command = ["./tool", "{n}", "{flag}"]
vary.flag = ["", "--slow"]
vary.t = [1, 3]
threads = "{t}"
)");
  CHECK_THAT(box.run("howbig study s.toml --dry-run").out, Has("./tool {n} --slow"));
  const Json study = box.run("howbig study s.toml --out r --json --only mine").json();
  std::vector<int> bounds;
  for (const Json& job : study["frontier"]) bounds.push_back(job["largest"]);
  CHECK(bounds == std::vector{120, 40, 60, 20});
  CHECK(study["jobs"][3]["tool"] == "mine flag=--slow t=3");
}

TEST_CASE_METHOD(Evaluation, "random instances give an estimate, from fresh seeds", "[study]") {
  const std::string order = "howbig run --json --limit work=1000 --chance 50% ";
  const Json result =
      box.run(order + "--out r --jobs " + GENERATE("1", "2") + " -- ./random {n} {seed}").json();
  CHECK(result["status"] == "estimated");
  CHECK(result["estimate"].get<double>() == Approx(100).epsilon(0.1));
  CHECK_FALSE(result.contains("largest"));
  CHECK(result["warnings"].empty());
  std::set<std::string> seeds;
  for (const Probe& probe : box.record().probes) CHECK(seeds.insert(probe.seed).second);
  CHECK_THAT(box.run("howbig reproduce r --out again").out,
             Has("cannot be told apart") && Has("checksums agree"));
}

TEST_CASE_METHOD(Evaluation, "an estimate that ran out of time can be sharpened", "[study]") {
  box.script("slow", "sleep 0.02; exec ./random $1 $2");
  const Json first = box.run(
                            "howbig run --json --out r --limit work=1000 --chance 50% --tolerance "
                            "0.1% --min 30 --spend 1s -- ./slow {n} {seed}")
                         .json();
  REQUIRE(first["status"] == "estimated");
  CHECK(box.run("howbig resume r --json").json()["probes"] == first["probes"]);
  CHECK(box.run("howbig resume r --json --spend 2s").json()["probes"] > first["probes"]);
}

TEST_CASE_METHOD(Evaluation, "next estimates from a table while it searches", "[study]") {
  box.write(
      "t.csv",
      "n,seconds,outcome\n10,0.01,ok\n20,0.1,ok\n30,0.2,ok\n30,0.4,ok\n40,0.5,ok\n40,1,timeout\n");
  const Json reply = box.run("howbig next --json --time 1s --chance 50% t.csv").json();
  CHECK(reply["status"] == "searching");
  CHECK((reply["low"] < reply["estimate"] && reply["estimate"] < reply["high"]));
  CHECK(reply["estimate"].get<double>() == Approx(45).margin(10));
}

TEST_CASE_METHOD(Evaluation, "a jagged search with a seed suggests a chance", "[study]") {
  box.script("jagged", "echo howbig: work=$(($1 % 2 ? 30 * $1 : 10 * $1))");
  const std::string run = "howbig run --limit work=500 --strategy step -- ./jagged {n}";
  CHECK_THAT(box.run(run + " {seed}").err, Has("--chance 50%"));
  CHECK_THAT(box.run(run).err, !Has("--chance"));
}

TEST_CASE_METHOD(Evaluation, "tools meet the same random instances, and ties are told", "[study]") {
  box.write("s.toml", R"(limit.work = 1000
chance = "50%"
agree = ["answer"]
search = true
instances = [50, 100, 200]
repeats = 8
[tool.a]
command = ["./random", "{n}", "{seed}"]
[tool.b]
command = ["./random", "{n}", "{seed}", "b"]
[tool.c]
command = ["./random", "{m}", "{seed}"]
let.m = "2 * n"
)");
  const Reply study = box.run("howbig study s.toml --out r --json");
  CHECK(study.status == 0);
  CHECK(study.json()["compared"] > 30);
  CHECK(study.json()["warnings"].empty());
  CHECK(box.record("r/jobs/default.a.instances").probes.size() == 24);
  CHECK_THAT(box.run("howbig report r").out, Has("8/8") && Has("0/8") && Has("overlap: a and b."));
}

TEST_CASE_METHOD(Evaluation, "each file is run and hashed, whatever its name", "[study]") {
  make_folder(box / "bench/deep/er");
  const StringMap files{{"a b.cnf", "1"},   {"deep/$(touch x)'.cnf", "2"}, {"deep/er/-z.cnf", "30"},
                        {"crash.cnf", "/"}, {".hidden.cnf", "1"},          {"other.txt", "1"}};
  for (const auto& [name, work] : files) box.write("bench/" + name, work);
  box.write("s.toml", R"toml(time = "10s"
limit.work = 20
agree = ["answer"]
[tool.a]
command = ["sh", "-c", "./work $(cat {file})"]
[tool.b]
command = ["sh", "-c", "./work 20*$(cat)"]
stdin = "{file}"
[model.set]
files = "bench/**/*.cnf"
)toml");
  const Reply study = box.run("howbig study s.toml --out r --jobs 2");
  CHECK(study.status == 3);
  CHECK_THAT(study.err, Has("solved 2 of 4, 1 failed") && Has("solved 1 of 4"));
  CHECK_FALSE(is_file(box / "x"));
  const Json report = box.run("howbig report r --json --cactus c.svg --plot p.svg").json();
  CHECK(report["scores"][0]["par2"].get<double>() == Approx(10).margin(0.5));
  CHECK(report["files"].size() == 8);
  CHECK_THAT(box.read("p.svg"), Has("b (s)"));
  const Record first = box.record("r/jobs/set.a.files-1");
  CHECK(first.probes.front().files.contains("target.file.{file}"));

  box.write("bench/0.cnf", "1");
  fs::remove(box / "bench/crash.cnf");
  CHECK_THAT(box.run("howbig study s.toml --out r").err, Has("solved 3 of 4"));
  CHECK(box.record("r/jobs/set.a.files-1").probes.size() == first.probes.size());
  CHECK(box.run("howbig study s.toml --out r").status == 0);

  box.write("bench/0.cnf", "99");
  CHECK_THAT(box.run("howbig study s.toml --out r").err,
             Has("voids 2 runs") && Has("solved 2 of 4"));
  CHECK_THAT(box.run("howbig run --time 1s --files 'bench/*.txt' -- cat {file}").err,
             Has("solved 1 of 1"));
  CHECK_THAT(box.run("howbig run --time 1s --files 'none/*' -- cat {file}").err,
             Has("matches no file"));
}

TEST_CASE_METHOD(Evaluation, "files are compared by name, and a missing one is not scored",
                 "[study]") {
  make_folder(box / "f");
  for (const char* name : {"a", "b", "c", "d", "e"}) box.write(std::string("f/") + name, "1");
  const std::string run =
      "howbig run --files f --files $PWD/f/a --limit work=5 --json -- ./tool {file}";
  box.script("tool", "./work $(cat $1)");
  CHECK(box.run(replace_all(run, "--json", "--json --out f/r")).json()["scores"][0]["solved"] == 5);
  box.write("f/0", "1");
  box.script("tool", "./work $(cat $1) 7");
  CHECK(box.run(replace_all(run, "--json", "--json --out s")).json()["scores"][0]["files"] == 6);
  CHECK(box.run("howbig compare f/r s").status == 1);

  box.script("tool", "./work 9");
  const Reply slower = box.run("howbig reproduce s --out t");
  CHECK(slower.status == 1);
  CHECK_THAT(slower.out, Has("6 -> 0 of 6") && Has("f/a: it was solved"));
  fs::remove(box / "f/c");
  box.run("howbig reproduce t --out u");
  CHECK_THAT(box.run("howbig status u").out, Has("1 to run") && Has("f/c does not exist"));
}

TEST_CASE("a pattern that would search without end is refused", "[study]") {
  const Sandbox box;
  REQUIRE(box.run("mkdir -p a/b && touch a/b/one.x $(seq -f a/%g.y 20)").status == 0);
  const auto is_avoided = [](const fs::path&) { return false; };
  CHECK(find_files(box / "", "**/*.x", 10, is_avoided) == Strings{"a/b/one.x"});
  CHECK_THROWS_WITH(find_files(box / "", "**/*.x", 2, is_avoided), Has("limit of 20 names"));
  CHECK_THROWS_WITH(find_files(box / "", "/**/*.x", 10, is_avoided), Has("whole machine"));
}

TEST_CASE("tools that were given other files are not ranked", "[study]") {
  const Sandbox box;
  box.write("p.toml",
            "time = 9\ncommand = ['cat', '{file}']\n[tool.a]\nfiles = '*.in'\n[tool.b]\nfiles = "
            "'1.in'\n");
  REQUIRE(box.run("touch 1.in 2.in; howbig study p.toml --out s -q").status == 0);
  CHECK_THAT(box.run("howbig report s").out, Has("of 1") && !Has("**"));
}

TEST_CASE("the page's headline counts a tie for nobody", "[study]") {
  const Sandbox box;
  const auto headline = [&](const std::string& models) {
    box.write("p.toml",
              "limit.w = 10\n[tool.a]\ncommand = ['echo', 'howbig: w={n}{model.a}']\n"
              "[tool.b]\ncommand = ['echo', 'howbig: w={n}{model.b}']\n[model]\n" +
                  models);
    return box
        .run(
            "rm -rf s; howbig study p.toml --out s -q >/dev/null; howbig report s --format html | "
            "grep -o 'Furthest[^\"]*'")
        .out;
  };
  const std::string ties = "t = {a = '', b = ''}\nu = {a = '', b = ''}\n";
  CHECK(headline(ties) == "Furthest: a, b, which cannot be told apart.\n");
  CHECK(headline(ties + "v = {a = '0', b = ''}\nw = {a = '', b = '0'}\nx = {a = '0', b = ''}\n") ==
        "Furthest: b on 2 of 5 models, a on 1; 2 tied.\n");
}

}  // namespace howbig::test
