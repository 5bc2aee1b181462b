#include "table/reading.hpp"

namespace howbig::test {

TEST_CASE("any column that splits repeated sizes makes series", "[table]") {
  const std::string title = GENERATE("method", "sigma", "Verfahren", "k", "run", "note", "id");
  const auto [one, other] =
      GENERATE(table<std::string, std::string>({{"slow", "fast"}, {"1", "2"}, {"0.1", "0.5"}}));
  check_readings(
      {{fmt::format("n,{0},time\n1,{1},5\n1,{2},1\n2,{1},10\n2,{2},2\n4,{1},20\n4,{2},4\n", title,
                    one, other),
        fmt::format("--where {0}={1}: 1=5 2=10 4=20 | --where {0}={2}: 1=1 2=2 4=4", title, one,
                    other)}});
}

TEST_CASE("series are found however the table marks them", "[table]") {
  check_readings(
      {{"tool,n,time\na,1,1\nb,2,1\n", "--where tool=a: 1=1 | --where tool=b: 2=1"},
       {"n,how,time\n1,a,1\n2,a,2\n2,b,2\n", "--where how=a: 1=1 2=2 | --where how=b: 2=2"},
       {"n,how,time\n1,a,1\n2,a,9\n3,b,1\n4,b,2\n",
        "--where how=a: 1=1 2=9 | --where how=b: 3=1 4=2"},
       {"n,flags,time\n1,,1\n1,-O3,1\n2,,2\n2,-O3,2\n",
        "--where flags=: 1=1 2=2 | --where flags=-O3: 1=1 2=2"},
       {"n,k,time\n1,3,1\n2,3,2\n2,5,9\n", "--where k=3: 1=1 2=2 | --where k=5: 2=9"},
       {"n,k,time\n1,1,1\n2,1,2\n2,8,9\n", "--where k=1: 1=1 2=2 | --where k=8: 2=9"},
       {"how,n,time\na,1,1\n,2,2\nb,1,3\n,2,6\n",
        "--where how=a: 1=1 2=2 | --where how=b: 1=3 2=6"},
       {"n,how,time\n1,a,1\n,b,3\n2,a,2\n,b,6\n",
        "--where how=a: 1=1 2=2 | --where how=b: 1=3 2=6"},
       {"# a\nn,time\n1,1\n2,2\n# b\n1,3\n2,6\n",
        "--where section=a: 1=1 2=2 | --where section=b: 1=3 2=6"},
       {"n,line,time\n1,a -j1 1,1\n1,b 1,2\n2,a -j1 2,3\n2,b 2,4\n3,a -j1 3,5\n",
        "--where 'line=a -j1 {n}': 1=1 2=3 3=5 | --where 'line=b {n}': 1=2 2=4"},
       {"n,a,same,b,time\n1,x,p,u,1\n1,y,q,u,2\n1,y,q,v,3\n",
        "--where a=x --where b=u: 1=1 | --where a=y --where b=u: 1=2 | --where a=y --where b=v: "
        "1=3"},
       {"size,heap_ms,shell_ms\n1,1,2\n2,3,TO\n",
        "--column time=heap_ms: 1=0.001 2=0.003 | --column time=shell_ms: 1=0.002 2=timeout"},
       {"n,cpu_ms,gpu_ms\n1,5,2\n",
        "--column time=cpu_ms: 1=0.005 | --column time=gpu_ms: 1=0.002"}});
}

TEST_CASE("counters, remarks and other measurements leave repeats together", "[table]") {
  const auto [title, cells] = GENERATE(table<std::string, Strings>(
      {{"rep", {"1", "2", "1", "2", "1", "2"}},
       {"Versuch", {"0", "1", "0", "1", "0", "1"}},
       {"trial", {"t1", "t2", "t1", "t2", "t1", "t2"}},
       {"seed", {"42", "7", "42", "7", "42", "7"}},
       {"", {"0", "1", "2", "3", "4", "5"}},
       {"conflicts", {"103", "117", "411", "398", "1601", "1733"}},
       {"load", {"99", "98", "99", "99", "97", "99"}},
       {"stddev", {"0.1", "0.2", "0.1", "0.2", "0.2", "0.1"}},
       {"answer", {"sat", "unsat", "unsat", "sat", "sat", "unsat"}},
       {"when",
        {"May 1 10:01", "May 1 10:02", "May 1 10:03", "May 1 10:04", "May 2 09:00", "May 2 09:05"}},
       {"date",
        {"2024-05-01", "2024-05-02", "2024-05-01", "2024-05-02", "2024-05-01", "2024-05-02"}},
       {"Bemerkung", {"", "again", "", "", "", ""}},
       {"command", {"./a 10", "./a 10", "./a 20", "./a 20", "./a 40", "./a 40"}}}));
  const Strings runs{"10,1", "10,1.1", "20,4.2", "20,4", "40,16", "40,17"};
  std::string text = title + ",n,time\n";
  for (std::size_t i = 0; i < runs.size(); ++i) text += cells[i] + "," + runs[i] + "\n";
  check_readings({{text, "10=1 10=1.1 20=4.2 20=4 40=16 40=17"}});
}

TEST_CASE("--where chooses rows, or pools them", "[table]") {
  const std::string text = "n,How,k,time\n1,A*,1.0,1\n1,AB,1.0,2\n1,C,2.0,3\n";
  const auto where = [&](const std::string& title, const Strings& values) {
    return reading(text, {kMinute.budget, {}, {{title, values}}});
  };
  CHECK(where("how", {"A*"}) == "1=1");
  CHECK(where("k", {"2"}) == "1=3");
  CHECK(where("how", {"?B", "C"}) == "--where How=AB: 1=2 | --where How=C: 1=3");
  CHECK(where("how", {"*"}) == "1=1 1=2 1=3");
  CHECK_THROWS_WITH(where("how", {"D"}), Has("the column has 'A*', 'AB', 'C'"));
  CHECK_THROWS_WITH(where("what", {"D"}), Has("no column is titled 'what'"));
}

TEST_CASE("forecast and report answer for each series, and next asks which", "[table]") {
  const Sandbox box;
  box.write("t.csv",
            "len,method,seconds\n100,slow,1\n100,fast,0.1\n200,slow,4\n200,fast,0.2\n400,slow,16\n"
            "400,fast,0.4\n800,slow,64\n800,fast,0.8\n");
  const Reply asked = box.run("howbig next --time 10s t.csv");
  CHECK(asked.status == 2);
  CHECK_THAT(asked.err, Has("\n  --where method=slow\n  --where method=fast\n"));
  CHECK(box.run("howbig next --time 10s --json --column size=len --where method=slow t.csv")
            .json()["over"] == 400);

  const Json series = box.run("howbig forecast --time 10s --json t.csv").json()["series"];
  CHECK(series[0]["values"]["method"] == "slow");
  CHECK(series[0]["estimate"].get<double>() == Approx(316).epsilon(0.05));
  CHECK(series[1]["estimate"].get<double>() == Approx(10000).epsilon(0.2));
  CHECK(box.run("howbig forecast --time 10s t.csv").out ==
        fmt::format("slow\t{}\nfast\t{}\n", dump(series[0]["estimate"]),
                    dump(series[1]["estimate"])));
  CHECK(box.run("howbig forecast --time 10s --json --where method=fast t.csv").json()["estimate"] ==
        series[1]["estimate"]);

  const Json limits = box.run("howbig report --time 10s --json t.csv").json()["limits"];
  CHECK(limits[0]["tool"] == "slow");
  CHECK(limits[0]["largest"] == 200);
  CHECK(limits[1]["largest"] == 800);
}

TEST_CASE("--column and --where are refused where they cannot apply", "[table]") {
  const Sandbox box;
  box.write("t.csv", "n,time\n1,1\n");
  for (const auto& [line, message] : std::map<std::string, std::string>{
           {"forecast --time 1s --spend 1s --where a=b -- true {n}", "is for a table"},
           {"forecast --time 1s --out o t.csv", "--out: it is for a command"},
           {"report --column size=n .", "is for a table"},
           {"run --time 1s --where a=b -- true {n}", "has no option --where"},
           {"next --time 1s --column sise=n t.csv", "did you mean 'size'"},
           {"next --time 1s --column size t.csv", "--column: 'size' is not of the form"},
           {"next --time 1s --column size=n --column size=time t.csv", "given twice"}}) {
    const Reply reply = box.run("howbig " + line);
    CHECK(reply.status == 2);
    CHECK_THAT(reply.err, Has(message));
  }
}

TEST_CASE("a metric in milliseconds is read in the unit of its column or cell", "[table]") {
  const Sandbox box;
  box.write("t.csv", "n,solve,solve_ms\n1,1,1s\n2,2,2000\n3,30,2.5s\n3,30,2001\n");
  for (const std::string option : {"", "--column 'solve_ms=solve (s)'"}) {
    const Reply reply = box.run("howbig next --limit solve_ms=2s --json t.csv " + option);
    CHECK(reply.json()["largest"] == 2);
  }
}

TEST_CASE("a time that equals the limit fits, whatever their units", "[table]") {
  CHECK(reading("n,time (ms)\n7,700\n8,701\n", {{{"time", 0.7}}}) == "7=0.7 8=timeout");
}

TEST_CASE("a cold first run is a repeat", "[table]") {
  check_readings(
      {{"n,run,time\n1,1,10\n1,2,1\n1,3,1\n2,1,14\n2,2,4\n2,3,4\n4,1,36\n4,2,16\n4,3,16\n",
        "1=10 1=1 1=1 2=14 2=4 2=4 4=36 4=16 4=16"}});
}

}  // namespace howbig::test
