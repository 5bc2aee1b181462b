#include "base/error.hpp"
#include "record/codec.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("a journal cut at any byte loses only the torn line", "[record]") {
  const Sandbox box;
  box.run("howbig run --time 30s --max 3 --out r -- echo {n}");
  const std::string whole = box.read("r/journal.jsonl");
  for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
    const std::string_view text = std::string_view(whole).substr(0, cut);
    const auto lines = split(text.substr(0, text.rfind('\n') + 1), "\n");
    const auto record = parse_record(text);
    REQUIRE(record.has_value() == !lines.empty());
    if (!record) continue;
    REQUIRE(std::ssize(record->probes) == std::count_if(lines.begin(), lines.end(), [](auto line) {
              return line.starts_with(R"({"type":"probe")");
            }));
    REQUIRE(record->result.has_value() == (cut == whole.size()));
  }
  for (std::size_t cut = 0; cut < whole.size(); cut += 211) {
    box.write("r/journal.jsonl", whole.substr(0, cut) + std::string(cut % 3, '\0'));
    REQUIRE(box.run("howbig run --time 30s --max 3 --out r --resume -- echo {n}").out == "3\n");
    REQUIRE(box.record().result);
  }
}

TEST_CASE("damage and newer formats are named, not guessed at", "[record]") {
  const std::string header = dump(encode(Header{})) + "\n";
  CHECK_THROWS_WITH(parse_record(header + "{oops\n" + header), Has("line 2: it is damaged"));
  CHECK_THROWS_WITH(parse_record(R"({"type":"order","format":99})"
                                 "\n"),
                    Has("newer howbig"));
  CHECK(parse_record(header + R"({"type":"something new"})"
                              "\n"));
}

TEST_CASE("a record of format 1 opens whole", "[record]") {
  const std::string text = read_file(SOURCE_FOLDER "/tests/record/format-1.jsonl").value();
  const Record record = parse_record(text).value();
  std::vector<Json> written{encode(record.header), encode(record.environments.at(0)),
                            encode(*record.result)};
  for (const Probe& probe : record.probes) written.push_back(encode(probe));
  for (const std::string_view line : split(text, "\n")) {
    nlohmann::json original = nlohmann::json::parse(line);
    if (original["type"] == "started") continue;
    if (original.contains("howbig")) original["howbig"] = HOWBIG_VERSION;
    CAPTURE(line);
    CHECK(std::ranges::any_of(
        written, [&](const Json& json) { return nlohmann::json::parse(dump(json)) == original; }));
  }
}

TEST_CASE("how a probe was measured keeps its names in the journal", "[record]") {
  const Json line{{"enforcement", GENERATE("polling", "cgroup")},
                  {"gpu_accounting", GENERATE("process", "device", "reported")}};
  const Json again = encode(line.get<Probe>());
  CHECK(again.at("enforcement") == line.at("enforcement"));
  CHECK(again.at("gpu_accounting") == line.at("gpu_accounting"));
}

TEST_CASE("a record has one writer, and is never overwritten", "[record]") {
  Sandbox box;
  const std::string run = "howbig run --time 50s --out r --resume -- misbehave sleep 50 sleep {n}";
  const pid_t first = box.start(run);
  REQUIRE(eventually([&] { return box.read("r/journal.jsonl").contains("started"); }));
  const Reply second = box.run(run);
  CHECK(second.status == 2);
  CHECK_THAT(second.err, Has("another howbig"));
  CHECK(box.run("howbig status r --json").json()["status"] == "running");
  ::kill(first, SIGTERM);
  Sandbox::finish(first);
  const std::string before = box.read("r/journal.jsonl");
  CHECK_THAT(box.run("howbig run --time 50s --out r -- true {n}").err,
             Has("already holds a record"));
  CHECK(box.read("r/journal.jsonl") == before);
}

TEST_CASE("a failed write is an error, and leaves a record that resumes", "[record]") {
  const Sandbox box;
  const std::string run = "howbig run --time 30s --max 1000 --quiet --out r --resume -- true {n}";
  const Reply full = box.run("ulimit -f 4; " + run);
  CHECK(full.status == 2);
  CHECK_THAT(full.err, Has("cannot write"));
  CHECK(box.read("r/journal.jsonl").ends_with("}\n"));
  const Reply unread = box.run(run + " > /dev/full");
  CHECK(unread.status == 2);
  CHECK_THAT(unread.err, Has("standard output"));
  CHECK(box.run("set -o pipefail; { sleep 0.2; " + run + "; } | true").status == 2);
  CHECK(box.run(run).out == "1000\n");
}

}  // namespace howbig::test
