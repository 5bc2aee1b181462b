#include "table/reading.hpp"

namespace howbig::test {

TEST_CASE("a status belongs to the program that its title names", "[table]") {
  const std::string text = "n,ours_s,ours_status,spin_s,spin_status\n1,1,ok,5,ok\n4,16,ok,35,OOM\n";
  check_readings({{text, "--column time=ours_s: 1=1 4=16 | --column time=spin_s: 1=5 4=memout"}});
  check_readings({{text, "1=1 4=16"}, {"n,ours_s,ours_rc,spin_s,spin_rc\n1,1,0,5,9\n", "1=1"}},
                 {kMinute.budget, {{"time", "ours_s"}}});
  check_refusals({{"n,a_s,status,b_s,status\n1,1,ok,2,OOM\n", "--column outcome=status"}});
}

TEST_CASE("every column that records a failure counts", "[table]") {
  check_readings(
      {{"n,time,exit code\n1,1,0.0\n2,2,1.0\n", "1=1 2=failed"},
       {"n,time,ExitCode\n1,1,0:0\n2,2,0:9\n3,3,1:0\n", "1=1 2=failed 3=failed"},
       {"n,time,status,exit code\n1,1,done,0\n2,2,done,139\n3,60,done,124\n4,4,OOM,137\n",
        "1=1 2=failed 3=timeout 4=memout"},
       {"n,time,error\n1,1,\n2,2,MemoryError\n3,3,CUDA out of memory\n4,4,bad\n",
        "1=1 2=memout 3=memout 4=failed"},
       {"n,time,note\n1,1,no OOM\n2,2,killed by OOM\n3,3,rerun after a crash\n",
        "1=1 2=memout 3=3"},
       {"n,time,failed\n1,1,0.0\n2,2,1.0\n", "1=1 2=failed"},
       {"n,time,solve_time,solve_status\n1,1,1,ok\n2,2,1,OOM\n", "1=1 2=memout"},
       {"n,time,answer\n1,1,sat\n2,2,unknown\n", "1=1 2=failed"},
       {"n,time,result\n1,1,unsat\n2,2,unknown\n", "1=1 2=failed"},
       {"n,time,Exitval,Signal\n1,1,0,0\n2,2,0,11\n", "1=1 2=failed"},
       {"n,time,status\n1,1,Optimal\n2,2,UNKNOWN\n", "1=1 2=failed"},
       {"n,time,status\n1,1,0\n2,2,1\n", "1=1 2=failed"}});
  check_refusals({{"n,time,status\n1,1,1\n2,2,0\n", "1 under 'status', which may be a pass"}});
}

TEST_CASE("a column about something else is not the outcome", "[table]") {
  const std::string unclear = "n,time,lint\n1,1,pass\n2,4,fail\n";
  check_readings({{"n,time,expected\n1,1,pass\n2,4,fail\n", "1=1 2=4"},
                  {"n,time,timeout\n1,0.1,1\n2,0.4,1\n", "1=0.1 2=0.4"},
                  {"n,time,cpu\n1,1,99%\n2,2,Xeon\n", "1=1 2=2"}});
  check_refusals({{unclear, "--column outcome=lint"}});
  check_readings({{unclear, "1=1 2=4"}}, {kMinute.budget, {}, {{"lint", {"*"}}}});
}

TEST_CASE("a lower bound proves an overrun only if it reaches the budget", "[table]") {
  const TableQuery both{{{"memory", 0x1p34}, {"time", 60}}};
  check_readings(
      {{"n,memory,time\n1,>4GiB,1\n2,>16GiB,1\n3,>20GiB,1\n", "1=interrupted 2=memout 3=memout"},
       {"n,memory,time\n1,1GiB,>0\n2,1GiB,>55\n3,1GiB,>60\n",
        "1=interrupted 2=interrupted 3=timeout"},
       {"n,memory,time,status\n1,>4GiB,1,OOM\n2,>4GiB,1,ok\n3,1GiB,>5,OOM\n",
        "1=interrupted 2=interrupted 3=memout"},
       {"n,memory,time\n1,>4GiB,TO\n2,>4GiB,>60\n3,>4GiB,70\n4,>16GiB,>5\n",
        "1=timeout 2=timeout 3=timeout 4=memout"}},
      both);
  check_readings({{"n,states\n1,>60\n2,>1000\n", "1=interrupted 2=over"}}, {{{"states", 1000}}});
  CHECK_THAT(join(parse_table("n,memory,time\n7,>4GiB,1\n", both).at(0).warnings, ""),
             Has("line 2: size 7 needs more than 4 GiB"));
}

TEST_CASE("only a cell that tells of the outcome says that a run is in flight", "[table]") {
  const auto in_flight = [](const std::string& rows) {
    return parse_table("n,tool,time,status\n" + rows, kMinute).at(0).running.size();
  };
  CHECK(in_flight("1,running,1,ok\n2,running,9,cancelled\n") == 0);
  CHECK(in_flight("1,a,1,ok\n2,a,9,Running\n3,a,pending,\n") == 2);
  check_readings(
      {{"n,tool,time,status\n1,running,1,ok\n2,running,70,cancelled\n", "1=1 2=interrupted"}});
}

}  // namespace howbig::test
