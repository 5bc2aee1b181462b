#include "support/example_study.hpp"

namespace howbig::test {
namespace {

// At size $HOLD it waits until the file "go" exists.
constexpr const char* kHeldScript = R"sh(
if [ $1 = "$HOLD" ] && [ ! -e go ]; then
  touch waiting
  for i in $(seq 2000); do [ -e go ] || sleep 0.01; done
fi
echo howbig: work=$1; exit
)sh";

// Runs `line`, and does `meanwhile` while its target is held.
Reply run_held(const Sandbox& box, const std::string& line, const std::string& meanwhile) {
  return box.run(fmt::format(
      "({}) & for i in $(seq 2000); do [ -e waiting ] || sleep 0.01; done; {}; touch go; wait $!",
      line, meanwhile));
}

}  // namespace

TEST_CASE("a script that is edited during any probe stops the search", "[app]") {
  const int held = GENERATE(1, 2, 5, 6);
  const std::string options =
      GENERATE("-- sh m.sh {n}", "--prepare 'sh m.sh {n}' -- echo howbig: work={n}");
  // What is changed by the first --prepare is what every run of the target meets.
  if (held == 1 && options.contains("prepare")) return;
  const Sandbox box;
  box.write("m.sh", kHeldScript);
  const std::string run = "howbig run --limit work=5 --strategy step --out r --resume " + options;
  const Reply reply = run_held(box, fmt::format("HOLD={} {}", held, run), "echo '# new' >> m.sh");
  CAPTURE(held, options);
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("m.sh changed"));
  if (held > 2) CHECK_THAT(box.run(run).err, Has("m.sh changed"));
}

TEST_CASE("an input is watched however the order names it", "[app]") {
  const auto [options, file] = GENERATE(table<std::string, std::string>(
      {{R"(-- sh -c 'cat "a b.txt"; sh m {n}')", "a b.txt"},
       {"-- sh -c 'cd s && cat in.txt; cd ..; sh m {n}'", "s/in.txt"},
       {"-- sh m {n} -m pack.mod", "pack/mod.py"},
       {"-- sh m {n} -fin.txt", "in.txt"},
       {"-- sh m {n} x,@in.txt", "in.txt"},
       {"--env CONFIG=in.txt -- sh m {n}", "in.txt"}}));
  const int held = GENERATE(3, 6);
  const Sandbox box;
  box.write("m", kHeldScript);
  box.write(file, "1\n");
  const Reply reply = run_held(
      box, fmt::format("HOLD={} howbig run --limit work=5 --strategy step {}", held, options),
      "echo 2 > " + shell_quote(file));
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has(file + " changed"));
}

TEST_CASE("what the probes write themselves is no edit", "[app]") {
  const std::string options =
      GENERATE("-- ./writer {n} kept 1", "-- ./writer {n} kept 4", "-- ./writer {n} empty 3",
               "-- sh -c 'test {n} != 3 || echo x > kept; echo howbig: work={n}'",
               "--prepare 'grep -qx {n} kept || echo {n} > kept' -- ./writer {n} kept 99",
               "--prepare 'test -e made || cp writer made' -- ./made {n} kept 99",
               "--prepare 'touch kept' -- ./writer {n} kept 99", "-- ./memo {n} kept");
  const Sandbox box;
  box.write("kept", "1\n");
  box.write("empty", "");
  box.script("memo", "grep -qx $1 $2 || echo $1 >> $2; echo howbig: work=$1");
  box.script("writer", "[ $1 -lt $3 ] || echo $1 >> $2; echo howbig: work=$1");
  const std::string run = "howbig run --limit work=5 --strategy step --out r --resume " + options;
  CAPTURE(options);
  CHECK(box.run(run).out == "5\n");
  CHECK(box.record().result->warnings.empty());
  CHECK(box.run("sed -i '$d' r/journal.jsonl; " + run).out == "5\n");
}

TEST_CASE("a program that --prepare builds anew halfway stops the search", "[app]") {
  const Sandbox box;
  box.script("source", kHeldScript);
  box.script("build", "cmp -s source made || cp source made");
  const Reply reply = run_held(
      box, "HOLD=3 howbig run --limit work=5 --strategy step --prepare ./build -- ./made {n}",
      "echo '# new' >> source");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, Has("made changed"));
}

TEST_CASE("a search resumes only with the CPUs and caps that it had", "[app]") {
  const Sandbox box;
  const std::string run = " howbig run --limit work=5 --out r -- echo howbig: work={n}";
  const std::string pinned = fmt::format("taskset -c {}", allowed_cpus().front());
  const auto [before, fact] =
      GENERATE_COPY(table<std::string, std::string>({{pinned, "process.affinity"},
                                                     {"OMP_NUM_THREADS=7", "OMP_NUM_THREADS"},
                                                     {"ulimit -s 999;", "stack"}}));
  if (before == pinned && allowed_cpus().size() < 2) return;
  box.run(before + run + "; sed -i '$d' r/journal.jsonl");
  const Reply elsewhere = box.run("howbig resume r");
  CHECK(elsewhere.status == 2);
  CHECK_THAT(elsewhere.err, Has(fact));
  CHECK(box.run(before + " howbig resume r").out == "5\n");
}

TEST_CASE("the size that was in flight when howbig died is named", "[app]") {
  const Sandbox box;
  const std::string run =
      "export TOP=$$; exec howbig run --time 30s --max 3 --quiet --out r --resume -- "
      "sh -c 'test {n} = 1 || kill -9 $TOP'";
  box.run(run);
  const Size size = box.record().started->n;
  CHECK_THAT(box.run("howbig status r").out, Has(fmt::format("killed while it ran size {}", size)));
  box.run(run);
  box.run(run);
  CHECK_THAT(box.run(run).err,
             Has(fmt::format("killed 3 times in a row while it ran size {}", size)));
}

TEST_CASE("a study's script that is edited in another tool's turn stops both", "[study]") {
  const Sandbox box;
  box.write("a.sh", kHeldScript);
  box.write("b.sh", kHeldScript);
  box.write("p.toml", fmt::format(R"(limit.work = 9
instances = [1, 2, 3, 4]
[tool.a]
command = ["sh", "a.sh", "{{n}}"]
env.HOLD = {}
[tool.b]
command = ["sh", "b.sh", "{{n}}"])",
                                  GENERATE(1, 2, 4)));
  const Reply reply = run_held(box, "howbig study p.toml --out r", "echo '# new' >> b.sh");
  CHECK(reply.status == 3);
  CHECK_THAT(reply.err, Has("b.sh changed"));
}

TEST_CASE("a study measures one build, also a part at a time", "[study]") {
  const Sandbox box;
  write_example_study(box);
  REQUIRE(box.run("howbig study s/paper.toml --out r --only '*.instances'").status == 0);
  const Reply reply =
      box.run("echo >> s/tool; howbig study s/paper.toml --out r --only '*.search'");
  CHECK(reply.status == 3);
  CHECK_THAT(reply.err, Has("tool changed since"));
  CHECK_FALSE(read_record(box / "r/jobs/ring.new.search"));
}

TEST_CASE("jobs side by side never read each other's prepared files", "[study]") {
  if (allowed_cpus().size() < 2) return;
  const Sandbox box;
  const auto [prepare, command] = GENERATE(table<std::string, std::string>(
      {{"echo $(({n} * {model.k})) > inst.txt", "'./solve', 'inst.txt'"},
       {"./generate {n} {model.k}", "'./solve'"},
       {"./generate {n} {model.k} 2> {dir}/log", "'./solve', 'inst.txt'"},
       {"./generate {n} {model.k} inst.txt > {model.name}.log", "'./solve', 'inst.txt'"}}));
  box.script("generate", "echo $(($1 * $2)) > inst.txt");
  box.script("solve", "sleep 0.02; echo howbig: work=$(cat inst.txt)");
  box.write("p.toml", fmt::format("limit.work = 100\nprepare = '{}'\n[tool.t]\ncommand = [{}]\n"
                                  "[model.a]\nk = 1\n[model.b]\nk = 10\n",
                                  prepare, command));
  const Reply reply = box.run("howbig study p.toml --out r --jobs 2");
  REQUIRE(reply.status == 0);
  if (!prepare.contains("{dir}")) CHECK_THAT(reply.err, Has("take turns"));
  CHECK(box.record("r/jobs/a.t.search").result->largest == 100);
  CHECK(box.record("r/jobs/b.t.search").result->largest == 10);
}

TEST_CASE("a study goes on with the --jobs that it had", "[study]") {
  if (allowed_cpus().size() < 2) return;
  const Sandbox box;
  write_example_study(box);
  REQUIRE(box.run("howbig study s/paper.toml --out r --jobs 2").status == 0);
  CHECK(box.run("sed -i '$d' r/jobs/ring.new.search/journal.jsonl; howbig resume r").status == 0);
}

}  // namespace howbig::test
