#include "table/reading.hpp"

namespace howbig::test {

TEST_CASE("columns set apart by blanks", "[table]") {
  const std::string text = GENERATE("# my runs\n# n seconds\n10 0.5\n\n20 2 # again\n",
                                    "  len   time (ms)\n  ---   ---\n  10   500\n  20\t2000\n",
                                    "n time\n10 500 ms\n20 2 s\nThat is all.\n",
                                    "Problem size   Wall time\n10   0.5\n20   2\n");
  check_readings({{text, "10=0.5 20=2"}});
  check_refusals({{"n bytes time\n1 2 3\n2 4\n", "line 3: the row has fewer cells"}});
}

TEST_CASE("Markdown tables, alone or in a document", "[table]") {
  const std::string head = "| Size | Time |\n|:--|--:|\n";
  check_readings(
      {{"# Results\n\nBy size, time\n\n| Part | Version |\n|-|-|\n| gcc | 12 |\n\n"
        "| **Size** | `time_ms` | Notes |\n| :-: | - | - |\n| 1,000 | **1.5** | a \\| b |\n\nOn 2 "
        "cores, at 3 | 4.\n",
        "1000=0.0015"},
       {"n | Quick | Merge\n-|-|-\n1 | 2 ms | 3 ms\n",
        "--column time=Quick: 1=0.002 | --column time=Merge: 1=0.003"},
       {"+---+------+\n| n | time |\n+===+======+\n| 1 | 2 |\n+---+------+\n| 2 | 3 "
        "|\n+---+------+\n",
        "1=2 2=3"},
       {"## Old\n" + head + "| 1 | 4 |\n| 2 | 8 |\n\n## New\n" + head + "| 1 | 1 |\n| 2 | 2 |\n",
        "--where section=Old: 1=4 2=8 | --where section=New: 1=1 2=2"}});
  check_refusals({{head + "| 1 | 4 |\n\n| n | ms |\n|-|-|\n| 1 | 1 |\n", "lines 1 and 5"}});
}

TEST_CASE("JMH's exports", "[table]") {
  const std::string head =
      R"csv("Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: items")csv"
      "\n";
  check_readings(
      {{"\"Benchmark\",\"Score\",\"Unit\",\"Param: size\"\n\"a.b\",2.5,\"ms/op\",100\n",
        "100=0.0025"},
       {head + "a,avgt,1,5,\"2,5\",NaN,us/op,10\na:gc.alloc.rate,avgt,1,5,7,1,MB/sec,10\n"
               "a,avgt,1,9,5,1,us/op,20\n",
        "10=2.5e-06 20=5e-06"},
       {head + "a,thrpt,1,5,4,1,ops/s,10\na,thrpt,4,5,8,1,ops/ms,10\n",
        "--where Threads=1: 10=0.25 | --where Threads=4: 10=0.0005"},
       {R"([{"benchmark":"a","mode":"thrpt","threads":1,"forks":2,"warmupTime":"1 s","measurementTime":"1 s",
             "measurementBatchSize":1,"params":{"items":"10"},
             "primaryMetric":{"score":4.0,"scoreUnit":"ops/s"}}])",
        "10=0.25"},
       {"Benchmark  (size)  Mode  Cnt  Score   Error  Units\nA.b  10  avgt  5  2.500 \u00B1 0.100  "
        "ms/op\n",
        "10=0.0025"}});
}

TEST_CASE("Google Benchmark's exports", "[table]") {
  const std::string head =
      "Run on (2 X 2600 MHz CPU s)\nLoad Average: 0.1, 0.2, 0.3\n"
      "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,label,error_occurred\n";
  const std::string grid = head + "B/1/8,9,1,1,s\nB/1/16,9,2,2,s\nB/2/8,9,3,3,s\n";
  check_readings({{head + "B/8,90,2,1,ms\nB/8,90,4,1,ms\nB/8_mean,2,3,1,ms\nB/8_median,2,3,1,ms\nB/"
                          "8_stddev,2,1,0,ms\n"
                          "B/64,,,,,,,true\nB_BigO,,5,5,NlgN\nB_RMS,,0.1,0.1\n",
                   "8=0.002 8=0.004 64=failed"},
                  {head + "B<int32>/8/threads:2,9,1,1,s\nB<int32>/16/threads:2,9,2,2,s\nB<int64>/8/"
                          "threads:2,9,3,3,s\n",
                   "--where 'name=B<int32>/{n}/threads:2': 8=1 16=2 | --where "
                   "'name=B<int64>/{n}/threads:2': 8=3"},
                  {R"({"context":{},"benchmarks":[
          {"name":"B/8_mean","run_type":"aggregate","iterations":2,"real_time":9,"cpu_time":1,"time_unit":"us"},
          {"name":"B/8_median","run_type":"aggregate","iterations":2,"real_time":1.234,"cpu_time":1,"time_unit":"us"},
          {"name":"B/8_cv","run_type":"aggregate","iterations":2,"real_time": NaN,"cpu_time":1,"time_unit":"us"},
          {"name":"B/9","run_type":"iteration","error_occurred":true,"real_time":0,"time_unit":"us"}]})",
                   "8=1.234e-06 9=failed"}});
  check_refusals({{grid, "--column size=name:1 for its 2, or --column size=name:2 for its 8"}});
  check_readings({{grid, "8=1 16=2"}},
                 {kMinute.budget, {{"size", "name:2"}}, {{"name", {"B/1/{n}"}}}});
}

TEST_CASE("BenchExec's tables", "[table]") {
  const std::string text =
      "tool\t\tA 1\tA 1\tA 1\tA 1\tA 1\tA 1\nrun set\t\tx\tx\tx\ty\ty\ty\n"
      "tasks/\t\tstatus\twalltime (s)\tmemory (MB)\tstatus\twalltime (s)\tmemory (MB)\n"
      "ring5.yml\ttrue\ttrue\t1.25\t10\tfalse(reach)\t2.5\t10\n"
      "ring6.yml\tfalse\tTIMEOUT (true)\t61.0\t10\tunknown\t3.5\t10\n"
      "ring7.yml\ttrue\t\t\t\tOUT OF JAVA MEMORY\t4.5\t99\n";
  const std::string expected =
      "--where 'run set=x': 5=1.25 6=timeout | --where 'run set=y': 5=2.5 6=failed 7=memout";
  check_readings({{text, expected}, {replace_all(text, "\t", ","), expected}});
}

TEST_CASE("exit statuses in hyperfine's JSON", "[table]") {
  const auto scan = [](const Strings& statuses) {
    Strings results;
    for (const std::string& codes : statuses) {
      results.push_back(
          fmt::format(R"({{"median":1.5,"exit_codes":[{}],"parameters":{{"k":"{}"}}}})", codes,
                      results.size() + 1));
    }
    return "{\"results\":[" + join(results, ",") + "]}";
  };
  check_readings({{scan({"10,10", "20,10", "0,0", "10,null", "20,1"}),
                   "1=1.5 2=1.5 3=failed 4=failed 5=failed"},
                  {scan({"0", "10"}), "1=1.5 2=failed"}});
}

}  // namespace howbig::test
