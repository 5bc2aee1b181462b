// Records and study files that are damaged, or were made by someone else.
#include "support/example_study.hpp"

namespace howbig::test {
namespace {

#ifdef SANITIZED
const std::string kBounded = "timeout 60 ";
#else
const std::string kBounded = "ulimit -v 1000000; timeout 20 ";
#endif

}  // namespace

TEST_CASE("nothing is written or removed through a record's links", "[record]") {
  const std::string name = GENERATE("scratch", "output");
  const Sandbox box;
  box.run("howbig run --time 30s --max 3 --out r -- echo {n}; sed -i '3,$d' r/journal.jsonl");
  box.write("mine/1/thesis", "precious");
  box.write("mine/1.stdout", "precious");
  const Reply reply =
      box.run(fmt::format("rm -rf r/{0}; ln -s ../mine r/{0}; howbig resume r", name));
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("is a link"));
  CHECK(box.read("mine/1/thesis") + box.read("mine/1.stdout") == "preciousprecious");
}

TEST_CASE("nothing is read through a record's links, pipes or devices", "[record]") {
  const std::string make = GENERATE("ln -s $PWD/private", "ln -s /dev/zero", "mkfifo");
  const Sandbox box;
  box.write("private", "private words\n");
  write_example_study(box);
  box.run(
      "howbig study s/paper.toml --out s/r --only ring.new.search; "
      "howbig run --time 30s --max 1 --out r -- sh -c 'echo said; exit {n}'");
  box.run(fmt::format(
      "for f in r/output/*.stdout s/r/jobs/ring.new.search/error.txt; do rm -f $f; {} $f; done",
      make));
  for (const char* command :
       {"status r", "status r --probe 1", "report r --format html --with-output", "status s/r"}) {
    const Reply reply = box.run(kBounded + "howbig " + command);
    CHECK(reply.status == 0);
    CHECK_FALSE((reply.out + reply.err).contains("private words"));
  }
  box.run("rm r/journal.jsonl; " + make + " r/journal.jsonl");
  for (const char* command : {"status r", "run --time 1s --out r -- true {n}"}) {
    CHECK_THAT(box.run(kBounded + "howbig " + command).err, Has("only plain files"));
  }
  CHECK(box.read("private") == "private words\n");
}

TEST_CASE("a study's job is not written through a link", "[record]") {
  const Sandbox box;
  write_example_study(box);
  box.run(
      "howbig study s/paper.toml --out r --print-jobs; mkdir mine r/jobs; ln -s ../../mine "
      "r/jobs/ring.new.search");
  CHECK(box.run("howbig resume r").status == 2);
  CHECK(list_folder(box / "mine").empty());
}

TEST_CASE("someone else's journal is left alone", "[record]") {
  const std::string text =
      GENERATE(R"({"note":"mine"})", R"({"type":"order","id":7})", "x", "{}\n");
  const Sandbox box;
  box.write("r/journal.jsonl", text);
  CHECK_THAT(box.run("howbig run --time 30s --max 1 --out r -- true {n}").err,
             Has("not a journal of howbig's"));
  CHECK(box.read("r/journal.jsonl") == text);
}

TEST_CASE("a study without jobs is refused", "[record]") {
  const Sandbox box;
  box.write("r/journal.jsonl", R"({"type":"study","format":1,"cells":[]})"
                               "\n");
  for (const char* command : {"compare r r", "report r", "status r", "reproduce r"}) {
    CHECK_THAT(box.run(std::string("howbig ") + command).err, Has("has no jobs"));
  }
}

TEST_CASE("a small study file cannot ask for all the memory there is", "[study]") {
  const auto repeated = [](const std::string& pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += replace_all(pattern, "#", std::to_string(i));
    return text;
  };
  const std::string pairs = repeated("[tool.t#]\n[model.m#]\n", 100);
  const Strings files{
      repeated("a.", 4000) + "a = 1",
      repeated("a.", 100'000) + "a = 1",
      "[" + repeated("'a' . ", 100'000) + "a]",
      "x = {" + repeated("\"a\".", 100'000) + "a = 1}",
      "[env." + std::string(400'000, 'a') + "]\n" + repeated("k# = 1\n", 40'000),
      "time = 1\ncommand = ['{n}', '" + std::string(500'000, 'x') + "']\n" + pairs,
      "time = 1\ncommand = ['{n}'" + repeated(",''", 100'000) + "]\n" + pairs,
      "time = 1\ncommand = ['{n}']\ninstances = [" + repeated("#,", 100'000) + "]\n" + pairs,
      "time = 1\n[tool.t]\ncommand = ['{n}', '{tool.a}']\na = '" + repeated("{tool.b}", 1000) +
          "'\nb = '" + repeated("{tool.c}", 1000) + "'\nc = '" + std::string(9999, 'x') + "'"};
  const Sandbox box;
  for (const std::string& text : files) {
    box.write("p.toml", text);
    const Reply reply = box.run(kBounded + "howbig study p.toml --dry-run");
    CHECK(reply.status == 2);
    CHECK_THAT(reply.err, Has("p.toml:") && Has("limit of"));
  }
}

TEST_CASE("a setback is in the journal, and is over once the job is done", "[study]") {
  const Sandbox box;
  write_example_study(box);
  const std::string study = "howbig study s/paper.toml --out r";
  CHECK(box.run("mv s/tool s/away; " + study).status == 3);
  CHECK(box.run("find r -type f ! -name journal.jsonl").out.empty());
  CHECK_THAT(box.run("howbig status r").out, Has("./tool does not exist"));
  CHECK(box.run("mv s/away s/tool; " + study).status == 0);

  CHECK(box.run("cp s/tool s/old; echo >> s/tool; howbig job r ring.new.search").status == 3);
  CHECK(
      box.run("cp s/old s/tool; echo stale > r/jobs/ring.old.search/error.txt; " + study).status ==
      0);
}

}  // namespace howbig::test
