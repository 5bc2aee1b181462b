#include "table/table.hpp"

#include "base/error.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

const Amounts kBudget{{"time", 2000}, {"memory", 0x1p33}};

std::string digest(std::string_view text, const Amounts& budget = kBudget) {
  Strings rows;
  const RunSeries series = parse_table(text, {budget}).at(0);
  for (const Probe& probe : series.probes) {
    rows.push_back(fmt::format("{} {}", probe.n, name_of(probe.outcome)));
    if (probe.outcome == Outcome::ok) {
      rows.back() += fmt::format(" {:g} {}", probe.seconds.value_or(-1), probe.bytes.value_or(-1));
    }
  }
  return join(rows, "; ");
}

}  // namespace

TEST_CASE("a table means the same however it was saved", "[table]") {
  const std::string text = GENERATE(
      "n,seconds,bytes,outcome\n10,1.5,1048576,ok\n1000,1234.5,2147483648,ok\n2000,2000,,"
      "timeout\n3000,,,memout\n",
      "Size;Time;Memory\r\n10;1,5;1 MiB\r\n1.000;1.234,5;2 "
      "GiB\r\n2.000;TO;\r\n3.000;;OOM\r\n;;\r\n",
      "My runs\n\nN\tnote\tWall time (ms)\tmem_MiB\n10\t\"a\tb\"\t1500\t1\n\n1 "
      "000\t\t1234500\t2048\n2e3\t\tt/o\n3000\t\t-\toom\n4000\n",
      "n;time;memory\n-;ms;KiB\n10;1500.0;1024,0\n1000;1234500;2097152\n2000;TO\n3000;OOM\n",
      "sep=,\r\"size\",\"time\",\"memory\"\r\"10\",\"1500ms\",\"1,048,576\"\r\"1,000\",\"0:20:34."
      "5\",\"2,147,483,648\"\r2000,>2000,\r3000,5,9GiB\rTotal,1,\r",
      "| n | time [s] | max RSS (KiB) | Status |\n|---|---|---|---|\n| 10 | 1.5 | 1024 | OK |\n| "
      "1000 | 1234.5 | 2097152 | Passed |\n| 2000 | | | Timed out |\n| 3000 | | | Out of memory "
      "|\n");
  CAPTURE(text);
  CHECK(digest(text) == "10 ok 1.5 1048576; 1000 ok 1234.5 2147483648; 2000 timeout; 3000 memout");
}

TEST_CASE("what could be misread is refused, with its line", "[table]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"n,time\n1,1\n2,\"1,234\"\n3,\"1,5\"\n4,0.5\n", "line 3: '1,234' could be"},
       {"n;time\n1;1.234\n", "line 2: '1.234' could be"},
       {"n,time\n1,1,5\n", "line 2: the row has more cells"},
       {"n,time\n1,1:30\n", "hours or minutes"},
       {"n,time\n\n1,soon\n", "line 3: 'soon' is not a duration"},
       {"n,time\n1.5,1\n", "line 2: '1.5' is not a whole number"},
       {"n,time\n1,-1\n", "negative"},
       {"n,time,outcome\n1,1,maybe\n", "not an outcome"},
       {"n,time,runtime\n1,1,2\n", "'time', 'runtime' could each be the time column"},
       {"n,time\n1,1\n2,\"1\n3,4\n", "never closed"},
       {"1,2\n3,4\n", "no header"},
       {"n,memory\n1,1G\n", "no column is named time"}}));
  CHECK_THROWS_WITH(digest(text, {{"time", 5}}), Has(message));
  CHECK_THROWS_WITH(digest("n,time,memory\n1,1,512\n"), Has("has no unit"));
}

TEST_CASE("a timeout under a smaller budget proves nothing", "[table]") {
  const RunSeries table = parse_table("n,time,outcome\n5,60,timeout\n", {{{"time", 3600}}}).at(0);
  CHECK(table.probes.at(0).outcome == Outcome::interrupted);
  CHECK(table.warnings.size() == 1);
}

TEST_CASE("hyperfine's exports", "[table]") {
  const Sandbox box;
  REQUIRE(
      box.run("hyperfine -N -r 2 -P k 1 3 'sleep 0.0{k}' --export-csv s.csv --export-json s.json")
          .status == 0);
  const Amounts budget{{"time", 60}};
  CHECK(digest(box.read("s.csv"), budget) == digest(box.read("s.json"), budget));
  CHECK(box.run("howbig next --time 60s --max 3 --json s.json").json()["status"] == "max");
  box.run("hyperfine -N -r 2 -P k 1 2 'true {k}' 'echo {k}' --export-json two.json");
  CHECK_THAT(box.run("howbig next --time 60s two.json").err, Has("--where 'command=echo {n}'"));
  CHECK(box.run("howbig next --time 60s --where 'command=echo {n}' two.json").status == 0);
  box.run("hyperfine -i -r 2 -P k 1 2 'exit {k}0' --export-json solver.json");
  CHECK(box.run("howbig next --time 60s --max 2 --json solver.json").json()["status"] == "max");
}

TEST_CASE("next, forecast and report take a table, in UTF-8 or UTF-16", "[table]") {
  const Sandbox box;
  box.write("t.csv", "\xEF\xBB\xBFn,time\n400,16\n1,0.01\n100,1\n200,4\n100,1.1\n");
  const std::string next = box.run("howbig next --time 100s t.csv").out;
  CHECK(to_integer(trim(next)) > 400);
  CHECK(box.run("iconv -f utf-8 -t utf-16le t.csv | howbig next --time 100s -").out == next);
  CHECK(box.run("howbig forecast --time 100s --json t.csv").json()["estimate"].get<double>() ==
        Approx(1000).epsilon(0.15));
  CHECK_THAT(box.run("howbig report t.csv").out, Has("| 200 | 4.00 |"));
  CHECK(box.run("echo n,seconds | howbig next --time 1s --min 7 -").out == "7\n");
  CHECK_THAT(box.run("howbig next --memory 50% t.csv").err, Has("no meaning for a table"));
}

TEST_CASE("tables past the limits are refused", "[table]") {
  const Sandbox box;
  CHECK_THAT(box.run("howbig next --time 1s /dev/zero").err, Has("limit of 16 MiB"));
  CHECK_THAT(box.run("{ echo n,time; yes 1,1 | head -100001; } | howbig next --time 1s -").err,
             Has("limit of 100000 rows"));
  CHECK_THAT(box.run("{ echo n,time,$(seq -s, -f c%g 900); yes 1,1 | head -20000; } | howbig next "
                     "--time 1s -")
                 .err,
             Has("cells"));
}

TEST_CASE("a table of outcomes alone can begin with passes, and says what they rest on",
          "[table]") {
  const Sandbox box;
  const Reply reply = box.run(R"(printf 'n,outcome\n1,ok\n2,ok\n' | howbig next --time 1s -)");
  CHECK(to_integer(trim(reply.out)) > 2);
  CHECK_THAT(reply.err, Has("warning"));
}

}  // namespace howbig::test
