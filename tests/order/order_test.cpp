#include "order/order.hpp"

#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "support/catch.hpp"

namespace howbig::test {

TEST_CASE("durations", "[order]") {
  for (const auto& [text, seconds] : Amounts{{"90", 90},
                                             {"1.5s", 1.5},
                                             {"200ms", 0.2},
                                             {"10m", 600},
                                             {"1h30m", 5400},
                                             {"2d", 172800},
                                             {"1 H", 3600}}) {
    CHECK(parse_duration(text) == Approx(seconds));
  }
  for (const char* text :
       {"", "s", "-1s", "1h30", "1s1h", "1,5s", "nan", "infs", "1e308d", "5 parsecs"}) {
    CHECK_THROWS_AS(parse_duration(text), UserError);
  }
}

TEST_CASE("amounts of memory", "[order]") {
  for (const auto& [text, bytes] : Amounts{
           {"4GiB", 0x1p32}, {"4g", 0x1p32}, {"4GB", 4e9}, {"512B", 512}, {"1.5 mib", 1572864}}) {
    CHECK(parse_bytes(text) == bytes);
  }
  CHECK_THROWS_WITH(parse_bytes("4096"), Has("needs a unit"));
  for (const char* text : {"", "GiB", "-1G", "4GiBs", "1G1M"}) {
    CHECK_THROWS_AS(parse_bytes(text), UserError);
  }
}

TEST_CASE("sizes are exact", "[order]") {
  CHECK(parse_size("1e6") == 1'000'000);
  CHECK(parse_size("2.5E+3") == 2500);
  CHECK(parse_size("10.0") == 10);
  CHECK(parse_size("9.223372036854775807e18") == kLargestSize);
  for (const char* text :
       {"", "-1", "1.5", "1e", "e5", "1e19", "9223372036854775808", "0x10", "."}) {
    CHECK_THROWS_AS(parse_size(text), UserError);
  }
}

TEST_CASE("lists of CPUs", "[order]") {
  CHECK(format_cpu_list(parse_cpu_list("8,0-2,3")) == "0-3,8");
  CHECK_THROWS_AS(parse_cpu_list("0-99999999999"), UserError);
}

TEST_CASE("placeholders are filled, and other braces stay", "[order]") {
  const Bindings bindings{7, "42", "/it's a {n}"};
  CHECK(bindings.fill("{n} {n:03} {seed} {{n}} {x} ${n} {n:3} {") ==
        "7 007 42 {7} {x} ${n} {n:3} {");
  CHECK(bindings.fill("{dir}") == "/it's a {n}");
}

TEST_CASE("conditions compare numbers, memory, versions and wildcards", "[order]") {
  CHECK(Condition("host.cores>=8").holds_for("16"));
  CHECK_FALSE(Condition("host.cores<8").holds_for("8"));
  CHECK(Condition("host.memory>=1GiB").holds_for("2000000000"));
  CHECK(Condition("system.kernel>=5.9").holds_for("5.10.0-amd64"));
  CHECK(Condition("host.cpu=*EPYC*").holds_for("AMD EPYC 7B13"));
  CHECK_FALSE(Condition("system.smt!=on").holds_for("on"));
  CHECK_THROWS_AS(Condition("host.cores"), UserError);
}

TEST_CASE("names that look like secrets", "[order]") {
  for (const char* name :
       {"HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "OPENAI_API_KEY", "MYSQL_PWD"}) {
    CHECK(looks_secret(name));
  }
  for (const char* name :
       {"TOKENIZERS_PARALLELISM", "MAX_TOKENS", "PWD", "PATH", "KEYS", "PASSES"}) {
    CHECK_FALSE(looks_secret(name));
  }
}

TEST_CASE("an order is the same however it is spelt, and whatever it may spend", "[order]") {
  const Request first{{"a", "{n}"}, {{"time", {"60s"}}, {"max", {"1000"}}}};
  Request second{{"a", "{n}"}, {{"time", {"1m"}}, {"max", {"1e3"}}, {"spend", {"1h"}}}};
  CHECK(order_differences(first, second).empty());
  second.settings["time"] = {"2m"};
  CHECK(order_differences(first, second) == Strings{"--time: 60s -> 2m"});
}

TEST_CASE("relocation moves whole paths only", "[order]") {
  const Request moved = relocated(
      {{"/a/b/run", "-I/a/b", "/a/bc", "/x/a/b", "f=/a/b/c"}, {}, "/a/b/sub"}, "/a/b", "/a/b/new");
  CHECK(moved.command == Strings{"/a/b/new/run", "-I/a/b/new", "/a/bc", "/x/a/b", "f=/a/b/new/c"});
  CHECK(moved.directory == "/a/b/new/sub");
}

TEST_CASE("work outside the process tree gets no memory budget", "[order]") {
  const auto order = [](Strings command, const char* option, const char* value) {
    return parse_order({std::move(command), {{option, {value}}}});
  };
  CHECK_THROWS_WITH(order({"docker", "run", "x", "{n}"}, "memory", "1G"),
                    Has("outside the process tree"));
  CHECK_THROWS_WITH(order({"sh", "-c", "ssh host run {n}"}, "memory", "1G"), Has("ssh"));
  CHECK_NOTHROW(order({"ssh", "host", "{n}"}, "time", "1s"));
  CHECK_NOTHROW(order({"./verify", "ssh", "{n}"}, "memory", "1G"));
}

TEST_CASE("every duration takes a limit with a unit, in the unit that its name gives", "[order]") {
  const auto limit = [](const std::string& text) {
    return parse<Budget>({{"limit", {text}}}).amounts().begin()->second;
  };
  for (const char* name : {"seconds", "solve_seconds", "solve_time", "min_time", "time_s"}) {
    CHECK(limit(name + std::string("=2s")) == 2);
  }
  for (const char* name : {"latency_ms", "solve_milliseconds", "time_ms_total"}) {
    CHECK(limit(name + std::string("=2s")) == 2000);
  }
  CHECK(limit("solve_time_minutes=2m") == 2);
  CHECK(limit("solve_ms=0.7s") == 700);
  CHECK(limit("solve_ns=2us") == 2000);
  for (const char* unclear : {"time_min=2m", "time_steps=2s"}) {
    CHECK_THROWS_WITH(limit(unclear), Has("in the unit that"));
  }
  CHECK(limit("latency_ms=5") == 5);
  CHECK(format_amount("latency_ms", 2000) == "2 s");
  CHECK_THROWS_WITH(limit("states=2s"), Has("not a number"));
}

TEST_CASE("an error carries its option apart from its text", "[order]") {
  try {
    parse_order({{"a", "{n}"}, {{"time", {"1s"}}, {"runs", {"2"}}}});
    FAIL("it was not refused");
  } catch (const UserError& error) {
    CHECK(error.option == "runs");
    CHECK(error.what() == "--runs: " + error.problem);
  }
}

}  // namespace howbig::test
