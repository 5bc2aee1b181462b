#include <random>

#include "app/draft.hpp"
#include "order/metric_rule.hpp"
#include "order/pattern.hpp"
#include "study/study_file.hpp"
#include "support/catch.hpp"

namespace howbig::test {
namespace {

const std::string kHandWritten = R"(# About the file.
time = 90   # seconds
ok_exit = [
  10,  # satisfiable
  20,
]

# About née.
[tool."née"]
command = ['./a', "{n}"]
metric = { states = 'é(\d+)', x.y = "z" }  # two

[tool."née".env]
A = "1"

[tool.b]  # the other
command = ["./b", "{n}"]

[model.m]
instances = [1_000, 2]
only.'née' = [2]
)";

std::string with_field(const FieldName& name, const std::string& text) {
  TomlEditor file(kHandWritten);
  set_field(file, name, text);
  return file.text();
}

std::string but(const std::string& old, const std::string& fresh) {
  REQUIRE(kHandWritten.contains(old));
  return replace_all(kHandWritten, old, fresh);
}

}  // namespace

TEST_CASE("a field changes only its own part of a hand-written file", "[web]") {
  const Strings nee{"tool", "née"};
  CHECK(with_field({{}, "time"}, "2m") == but("90 ", "\"2m\" "));
  CHECK(with_field({{}, "time"}, "") == but("time = 90   #", "#"));
  CHECK(with_field({{}, "ok-exit"}, "10, 30") == but("20,", "30,"));
  CHECK(with_field({{}, "ok-exit"}, "0") ==
        but("ok_exit = [\n  10,  # satisfiable\n  20,\n]", "# satisfiable\nok_exit = [0]"));
  CHECK(with_field({{}, "memory"}, "1GiB") == but("20,\n]\n", "20,\n]\nmemory = \"1GiB\"\n"));
  CHECK(with_field({nee, "command"}, "./a 'x \"y\"'") == but("'./a', \"{n}\"", "'./a', 'x \"y\"'"));
  CHECK(with_field({nee, "env"}, "A=1\nB=x y") == but("A = \"1\"\n", "A = \"1\"\nB = \"x y\"\n"));
  CHECK(with_field({nee, "metric"}, "states=é(\\d+)\nx.y=w") ==
        but("metric = { states = 'é(\\d+)', x.y = \"z\" }",
            "metric.states = 'é(\\d+)'\nmetric.x.y = \"w\""));
  CHECK(with_field({{"model", "m"}, "vary"}, "k=1, 2.5, \"\"") ==
        kHandWritten + "vary.k = [1, 2.5, \"\"]\n");
  CHECK(with_field({{}, "slurm"}, "partition=a,b") ==
        kHandWritten + "\n[slurm]\npartition = \"a,b\"\n");
  CHECK_THROWS_WITH(with_field({nee, "command"}, "./a 'open"), Has("quote is not closed"));
}

TEST_CASE("what is not touched in a field stays as it is", "[web]") {
  const std::string kept =
      "[tool.t]\nenv.A = ' x '\nenv.B = \"1\\nC=2\"\nvary.k = ['-Wl,-z', 1.0, true";
  TomlEditor file(kept + "]\nexpect = [' a ']\n");
  for (const auto& [key, more] :
       Pairs{{"env", "\nD=3"}, {"vary", ", \"a,b\""}, {"expect", "\nb "}}) {
    set_field(file, {{"tool", "t"}, key}, fields_of(file)[{"tool", "t"}][key] + more);
  }
  CHECK(file.text() ==
        replace_all(kept, "vary", "env.D = 3\nvary") + ", \"a,b\"]\nexpect = [' a ', \"b\"]\n");
}

TEST_CASE("a key of one's own is words where it stands for arguments", "[web]") {
  TomlEditor file(
      "[tool.t]\ncommand = ['t', '{model.flags}', '-x{model.name2}']\n[model]\nm = {}\n");
  set_field(file, {{"model", "m"}, "flags"}, "-a 'b c'");
  set_field(file, {{"model", "m"}, "name2"}, "d e");
  CHECK(file.find({"model", "m", "flags"})->values == Strings{"-a", "b c"});
  CHECK(file.find({"model", "m", "name2"})->values == Strings{"d e"});
  set_field(file, {{"model", "m"}, "flags"}, "[]");
  CHECK(file.find({"model", "m", "flags"})->values.empty());
  CHECK(shell_words("a \\\n  b") == Strings{"a", "b"});
  CHECK_THROWS_WITH(set_field(file, {{}, "env"}, "A=1\nA=2"), Has("twice"));
}

TEST_CASE("every field, set to what it shows, changes nothing", "[web]") {
  for (const std::string& text :
       {kHandWritten, read_file(SOURCE_FOLDER "/experiments/sat/sat.toml").value(),
        read_file(SOURCE_FOLDER "/experiments/paper/paper.toml").value()}) {
    TomlEditor file(text);
    const auto sections = fields_of(file);
    CHECK(sections.size() > 3);
    for (const auto& [section, fields] : sections) {
      for (const auto& [key, value] : fields) set_field(file, {section, key}, value);
    }
    CHECK(file.text() == text);
  }
}

TEST_CASE("a tool's keys and comments follow it", "[web]") {
  TomlEditor file(kHandWritten + "search = ['née']\n");
  rename_section(file, {"tool", "née"}, "c");
  CHECK(file.text() ==
        replace_all(but("tool.\"née\"", "tool.c"), "'née'", "c") + "search = [\"c\"]\n");
  CHECK_THROWS_WITH(rename_section(file, {"tool", "c"}, "b"), Has("already"));
  remove_section(file, {"tool", "c"});
  CHECK(file.text() == kHandWritten.substr(0, kHandWritten.find("# About née")) +
                           "[tool.b]  # the other\ncommand = [\"./b\", \"{n}\"]\n\n"
                           "[model.m]\ninstances = [1_000, 2]\nsearch = []\n");
}

TEST_CASE("any board can be had, and the study runs what the board shows", "[web]") {
  const std::vector<Square> kinds{
      {}, {true}, {false, {"1", "2"}}, {true, {"1", "2"}}, {false, {"7"}}};
  const std::string top = GENERATE("", "instances = [3]\n", "search = true\n");
  const std::string models =
      GENERATE("[model.x]\n[model.y]\n", "", "[model]\nx = {instances = [1]}\ny.instances = [2]\n");
  const std::string text =
      top + "time = 1\ncommand = ['t', '{n}']\n[tool.a]\n[tool.b]\n[tool.c]\n" + models;
  TomlEditor file(text);
  auto wanted = board_of(text).rows;
  std::mt19937 random(3);
  for (int step = 0; step < 60; ++step) {
    const std::size_t row = random() % wanted.size();
    const std::size_t column = random() % 3;
    // A model must have something to run.
    wanted[row][column] = kinds[column == 0 ? 1 + random() % 4 : random() % 5];
    set_square(file, row, column, wanted[row][column]);
    std::vector planned(wanted.size(), std::vector<Square>(3));
    for (const Cell& cell : parse_study(file.text(), "s.toml").cells) {
      Square& square =
          planned[cell.model == "y" ? 1 : 0][static_cast<std::size_t>(cell.tool[0] - 'a')];
      square.searches = square.searches || cell.kind == Kind::search;
      for (const Size n : cell.instances) square.instances.push_back(std::to_string(n));
    }
    CAPTURE(file.text());
    REQUIRE((planned == wanted));
  }
}

TEST_CASE("a mistake is laid at its field", "[web]") {
  const DraftReview review = review_draft(but("A = \"1\"", "API_TOKEN = \"1\""), "s.toml");
  REQUIRE(review.mistake);
  CHECK(review.mistake->field->section == Strings{"tool", "née"});
  CHECK(review.mistake->field->key == "env");
  CHECK(review_draft(kHandWritten + "[report]\nfiles = ['x']", "s.toml").mistake->field->key ==
        "files");
  CHECK(review_draft("a = 1\né = 2", "s.toml").mistake->line == 2);
  CHECK(review_draft("a = 1\n[b", "s.toml").mistake->line == 2);
  CHECK(review_draft(kHandWritten, "s.toml").worst_seconds == 3 * 90);
}

TEST_CASE("a picked number is the one that is read at other sizes", "[web]") {
  const auto read = [](const Strings& lines, std::size_t piece, const std::string& later) {
    const MetricRule rule = metric_rule(lines, 0, piece);
    return rule.name + "=" + std::string(Pattern(rule.pattern).capture(later));
  };
  CHECK(read({"conflicts    : 12   (40 /sec)"}, 1, "conflicts : 1,234,567 (9 /sec)") ==
        "conflicts=1,234,567");
  CHECK(read({"5 states, 7 edges (sha256)"}, 3, "50 states, 1.5e+07 edges (sha256)") ==
        "edges=1.5e+07");
  CHECK(read({"time: 5 ms"}, 1, "time: 1.2 s") == "reported_time=");
  CHECK(read({"1 2 3"}, 3, " 10 -20 30") == "value=-20");
  CHECK(read({"10 77"}, 3, "12345") == "value=");
  CHECK(read({"row 10,200,0.5"}, 3, "row 100,2000,1.5") == "value=2000");
  CHECK(read({"secs .250"}, 1, "secs 1.250") == "secs=1.250");
  CHECK(read({"range 30-430"}, 3, "range 3-43") == "value=43");
  CHECK_THROWS_WITH(metric_rule({"row 10,500"}, 0, 1), Has("one number or two"));
  CHECK_THROWS_WITH(metric_rule({"real 0m0.103s"}, 0, 3), Has("part of a time"));
  const Strings coloured{"\x1b[1mStates:\x1b[0m 42"};
  CHECK(read(coloured, 1, "\x1b[1mStates:\x1b[0;31m 420") == "states=420");
  CHECK(read(coloured, 1, "maximum 9") == "states=");
  const Strings alike{"size: 4", "heap size: 9"};
  CHECK(read(alike, 1, "size: 40") == "size=40");
  CHECK(read(alike, 1, "heap size: 90") == "size=");
  CHECK(metric_rule({"loss 3", "loss 2"}, 0, 1).value == "2");
}

}  // namespace howbig::test
