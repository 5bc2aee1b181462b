// Seeded mutation of valid input. A parser may refuse it with a UserError, and do nothing worse.
// HOWBIG_FUZZ_ROUNDS asks for a longer run, which is worth most in a sanitized build.
#include <cmath>
#include <random>

#include "base/error.hpp"
#include "base/toml_editor.hpp"
#include "order/units.hpp"
#include "probe/output.hpp"
#include "report/data.hpp"
#include "report/summary.hpp"
#include "study/study_file.hpp"
#include "support/example_study.hpp"
#include "table/table.hpp"

namespace howbig::test {
namespace {

// Outside the macro, a refusal is not taken for a failure.
void require(bool holds) { REQUIRE(holds); }

void fuzz(const Strings& seeds, const std::function<void(const std::string&)>& parse) {
  static const Strings kTokens{"0",    "9223372036854775807",
                               "-1",   "1e308",
                               "e",    ".",
                               ",",    ";",
                               "\"",   "'",
                               "{",    "}",
                               "[",    "]",
                               "{n:0", "=",
                               ":",    " ",
                               "\n",   "\r",
                               "\xff", "null",
                               "%",    std::string(1, '\0')};
  const char* wanted = std::getenv("HOWBIG_FUZZ_ROUNDS");
  std::mt19937 random(9);
  int accepted = 0;
  for (auto rounds = to_integer(wanted != nullptr ? wanted : "").value_or(2000); rounds > 0;
       --rounds) {
    std::string text = seeds[random() % seeds.size()];
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::string piece = random() % 3 == 0
                                    ? text.substr(random() % (text.size() + 1), random() % 9)
                                    : kTokens[random() % kTokens.size()];
      text.replace(at, random() % 4, random() % 5 == 0 ? "" : piece);
    }
    try {
      parse(text);
      ++accepted;
    } catch (const UserError&) {
      continue;
    } catch (const std::exception& error) {
      FAIL(error.what() << " from: " << text);
    }
  }
  CHECK(accepted > 0);
}

}  // namespace

TEST_CASE("fuzzed units", "[fuzz]") {
  fuzz({"1h30m", "200ms", "1.5"}, [](auto& text) { require(std::isfinite(parse_duration(text))); });
  fuzz({"4GiB", "1.5 MB"}, [](auto& text) { require(parse_bytes(text) >= 0); });
  fuzz({"1e6", "2.5e3", "120"}, [](auto& text) { require(parse_size(text) >= 0); });
  fuzz({"0-3,8"}, [](auto& text) { require(!parse_cpu_list(text).empty()); });
  fuzz({"host.memory>=4GiB"}, [](auto& text) { Condition(text).holds_for(text); });
}

TEST_CASE("fuzzed placeholders", "[fuzz]") {
  fuzz({"a{n}b{n:03}'{dir}'\"{seed}\\"}, [](const std::string& text) {
    REQUIRE(substitute(text, [](std::string_view) { return std::nullopt; }, Syntax::shell) == text);
    REQUIRE(Bindings{kLargestSize, "1", "a b"}.fill(text, Syntax::shell).size() < 1000);
  });
}

TEST_CASE("fuzzed output", "[fuzz]") {
  const Order order =
      parse_setup({{}, {{"metric", {"m=(\\d*)"}}, {"checksum-lines", {"^|a"}}, {"expect", {"$"}}}});
  fuzz({"howbig: seconds=1.2 checksum=ab12 states=9\npan: out of memory\n"},
       [&](const std::string& text) {
         Output output(order.criteria);
         output.add(Output::kStdout, text);
         Probe probe;
         output.finish(probe);
         REQUIRE(Json::accept(dump(probe.metrics)));
       });
}

TEST_CASE("fuzzed journals", "[fuzz]") {
  const std::string whole = read_file(SOURCE_FOLDER "/tests/record/format-1.jsonl").value();
  fuzz({whole, whole.substr(0, whole.rfind(R"({"type":"result")"))}, [](const std::string& text) {
    parse_record(text, Depth::ends);
    if (const auto record = parse_record(text)) {
      to_csv(gather({{{.kind = record->header.kind}, record}}));
    }
  });
}

TEST_CASE("fuzzed edits of a study", "[fuzz]") {
  fuzz({"a = [1, # é\n 2]\n[tool.'t'.env]\nb.c = {d = 1, e.f = {}}\n[tool.t]\ng = \"\"\"x\n\"\"\" "
        "# y",
        "tool = {t = {command = ['a'], env.b = 1}}\n[model.m]\nonly.t = []"},
       [](const std::string& text) {
         TomlEditor file(text);
         file.set({"tool", "t", "env", "z"}, "7");
         file.rename({"tool", "t"}, "u");
         const TomlEntry* entry = file.find({"tool", "u", "env", "z"});
         require(entry != nullptr && entry->values == Strings{"7"});
         file.remove({"tool", "u"});
         require(file.find({"tool", "u"}) == nullptr);
       });
}

TEST_CASE("fuzzed tables and studies", "[fuzz]") {
  const Problem problem{.budget = {{"time", 60}, {"memory", 1e9}}};
  fuzz(
      {"n,seconds,bytes,outcome\n1,0.5,100,ok\n5,9,900,ok\n9,60,,timeout\n",
       "size;time;memory\n1.000;1,5;2 MiB\n3;0:01:00;OOM\n",
       "len,how,rep,a_ms,peak_kb,rc\n1,x,1,2,3,0\n1,y,1,5,3,0\n2,x,2,4,6,0\n,y,2,9,6,124\n",
       "# A\n\n| n | time | mem |\n|---|---|---|\n| **2^3** | 1 +- 0.1 ms | 1 MB |\n",
       "# n time (ms) bytes\n1 2.5 s 7\n\n# again\n4x4 3 9\n",
       "name,iterations,real_time,time_unit,bytes\nB/1/k:2,9,1,ns,5\nB/4/k:2,9,3,us,6\n",
       "Benchmark,Score,Unit,Param: n,bytes\na,2,ops/s,1,4\na,3,ms/op,2,8\n",
       "tool\t\tx\tx\tx\nrun set\t\ta\ta\ta\nd/\t\tstatus\twalltime\tmemory\nt1.c\tp\ttrue\t1\t9\n",
       R"({"results":[{"median":1.5,"parameters":{"k":"3"},"exit_codes":[0],"bytes":9}]})"},
      [&](auto& text) {
        for (const RunSeries& series : parse_table(text, {problem.budget})) {
          decide(problem, as_trials(series.probes));
        }
      });
  fuzz({kExampleStudy}, [](auto& text) { parse_study(text, "p.toml"); });
}

}  // namespace howbig::test
