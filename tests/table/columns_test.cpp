#include "table/reading.hpp"

namespace howbig::test {

TEST_CASE("a column of one's own naming is read when it is the only candidate", "[table]") {
  const std::string text = GENERATE(
      "seq_len,attn_time_ms\n10,500\n20,2000\n", "vertices,avg_time,status\n10,0.5,ok\n20,2,ok\n",
      "listSize;latencyMs;gflops\n10;500;1,5\n20;2000;1,6\n",
      "batch,seq_len,step_s\n8,10,0.5\n8,20,2\n", "size,n,mean\n10,5,0.5\n20,5,2\n",
      "n,min_ms,avg_ms,max_ms,stddev_ms\n10,1,500,900,3\n20,1,2000,3000,3\n",
      "n,start_time,timeout_s,items/s,solve_time\n10,99,60,7,0.5\n20,99,60,7,2\n",
      "Matrix Size,Time,Operations\n10x10,~500ms,100\n20 x 20,2 +- 0.1 s,400\n",
      "n,time,unit\n10,500,ms\n20,2,s\n", "n,value,scale\n10,500,ms\n20,2e6,us\n",
      "n,time (microseconds)\n10,500000\n20,2000000\n",
      "instance,time\nhole10.cnf,0.5\nhole20.cnf,2\n");
  check_readings({{text, "10=0.5 20=2"}});
}

TEST_CASE("memory and metrics have their own titles too", "[table]") {
  check_readings({{"n,secs,peak_kb\n1,1,5\n2,1,2000\n", "1=5000 2=memout"},
                  {"n,time,mem,mem_unit\n1,1,5,kB\n2,1,2,MB\n", "1=5000 2=memout"},
                  {"n,peak_gpu_mb,host_mem_kb\n1,9,5\n", "1=5000"}},
                 {{{"memory", 1e6}}});
  check_readings({{"n,explored\n1,5\n2^4,500\n", "1=5 16=over"}},
                 {{{"states", 100}}, {{"states", "explored"}}});
}

TEST_CASE("an unclear column is asked for, with the option to give", "[table]") {
  check_refusals(
      {{"rows,cols,time\n1,2,1\n2,3,4\n",
        "'rows', 'cols' could each be the size column; say which, as in --column size=rows"},
       {"n,t,solve_ms\n1,4,2\n", "could each be the time"},
       {"n,time,unit\n1,5,ms\n2,6,10 ms\n", "line 3: '10 ms' under 'unit'"},
       {"threads,time\n1,2\n2,1\n", "--column size=TITLE"},
       {"nodes,output_size,time\n1,5,1\n2,9,4\n", "could each be the size"},
       {"n,time,unit\n1,5,cycles\n", "'cycles' under 'unit' is not a unit of time"},
       {"n,time (ticks)\n1,5\n", "no column is named time"},
       {"n,time_min\n1,5\n", "no column is named time"},
       {"n,ops/s\n1,5\n", "no column is named time"},
       {"n,heap,shell\n1,5,6\n", "--column 'time=heap (s)'"}});
  check_refusals({{"n,a_ms,b_ms,bytes\n1,1,2,3\n", "--column time=a_ms"}},
                 {{{"time", 9}, {"memory", 9}}});
  check_refusals({{"n,ops/s\n1,5\n", "is a rate"}, {"n,other\n1,5\n", "there are 'n', 'other'"}},
                 {kMinute.budget, {{"time", "ops/s"}}});
  check_readings({{"bytes,heap,shell\n8,500,6\n", "8=0.5"}},
                 {kMinute.budget, {{"size", "Bytes"}, {"time", "heap (ms)"}}});
}

TEST_CASE("a budget with no column to judge it by is never silently met", "[table]") {
  check_readings({{"n,avg_time,status\n1,2,ok\n8,128,ok\n", "1=2 8=timeout"}});
  check_refusals({{"n,cost,status\n1,2,ok\n8,128,ok\n9,,timeout\n", "--column 'time=cost (s)'"},
                  {"n,bytes,status\n1,9,ok\n", "add an empty column 'time'"},
                  {"n,cpu time,status\n1,128,ok\n", "no column is named time"},
                  {"n,cpu time,status\n1,128,ok\n2,,timeout\n", "no column is named time"}});
  check_refusals({{"n,time,status\n1,2,ok\n", "no column is named memory"}}, {{{"memory", 9}}});
  for (const char* text : {"n,status\n1,ok\n2,timeout\n", "n,time,status\n1,,ok\n"}) {
    CHECK_THAT(parse_table(text, kMinute).at(0).warnings.at(0), Has("only its outcome"));
  }
  CHECK(reading("n,seconds,bytes,outcome\n1,1,,ok\n", {{{"time", 9}, {"memory", 9}}}) == "1=0");
}

TEST_CASE("a run that did not finish is no pass, however the table says so", "[table]") {
  check_readings({{"n,time,verdict\n1,1,sat\n2,2,ERROR (1)\n", "1=1 2=failed"},
                  {"n,time,timed_out\n1,1,False\n2,60,True\n", "1=1 2=timeout"},
                  {"n,time,success\n1,1,1\n2,2,0\n", "1=1 2=failed"},
                  {"n,time,solved\n1,1,yes\n2,60,no\n", "1=1 2=timeout"},
                  {"n,time,exit code\n1,1,0\n2,2,10\n3,60,124\n", "1=1 2=failed 3=timeout"},
                  {"n,time,rc\n1,1,10\n2,2,20\n3,3,0\n", "1=1 2=2 3=failed"},
                  {"n,time,error\n1,1,1\n2,2,0\n", "1=1 2=2"}});
}

TEST_CASE("a row without a size is left out, with a warning", "[table]") {
  const std::string text = "n,time\n1,1\n,7\nbaseline,3\n2,4\n3,9\nTotal,24\n";
  check_readings({{text, "1=1 2=4 3=9"}, {"what,n,time\na,1,1\na,2,4\nTotal,3,5\n", "1=1 2=4"}});
  CHECK(parse_table(text, kMinute).at(0).warnings ==
        Strings{"line 3 has no size, and is left out, with 1 more like it"});
  check_refusals({{"n,time\nsmall,1\nlarge,2\n", "no row has a size"},
                  {"n,time\n1,1\n1O,2\n", "'1O' is not a whole number"}});
}

TEST_CASE("a mean is a time only if nothing says otherwise", "[table]") {
  check_refusals({{"n,mean,total_time_s\n1,0.5,1\n8,3,128\n", "could each be the time"},
                  {"n,mean,unit\n1,1,MB\n", "no column is named time"}});
  check_readings({{"n,mean,unit\n1,1,kB\n", "1=1000"}}, {{{"memory", 1e6}}});
}

TEST_CASE("what a title has in brackets is understood or refused", "[table]") {
  check_readings({{"n,time (1000 s)\n1,0.002\n", "1=2"},
                  {"n,time (1e-3 s)\n1,2000\n", "1=2"},
                  {"n,time (10^-3 s)\n1,2000\n", "1=2"},
                  {"n,time\n-,(10 s)\n1,2\n", "1=20"},
                  {"n,time (mm:ss)\n1,0:30\n", "1=30"},
                  {"n,time (h:mm)\n1,0:01\n2,0:30\n", "1=60 2=timeout"}});
  check_readings({{"n,memory (x1000 MB)\n1,2\n", "1=2e+09"}}, {{{"memory", 1e10}}});
  check_refusals({{"n,time (thousands of s)\n1,2\n", "(thousands of s) (UNIT)"},
                  {"n,runtime_min\n1,2\n", "--column 'time=runtime_min (min)'"}});
}

TEST_CASE("sizes and times in short forms", "[table]") {
  check_readings({{"file,time\ngraph_1e3.txt,1\ngraph_1e4.txt,2\n", "1000=1 10000=2"},
                  {"file,time\ng500.txt,1\ng2k.txt,2\n", "500=1 2000=2"},
                  {"n,time\n1k,<0.01\n1.5M,DNF\n", "1000=0.01 1500000=timeout"}});
  check_refusals({{"file,time\nmesh_0.5.msh,1\nmesh_0.25.msh,2\n", "if 'file' does not hold"},
                  {"n,time\n1,<100\n", "may or may not"}});
}

}  // namespace howbig::test
