#include "environment/detect.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("what cannot be read is absent", "[environment]") {
  const Sandbox box;
  box.write("proc/cpuinfo", "processor\t: 0\nBogoMIPS\t: 50.00\n");
  box.write("proc/meminfo", "MemTotal:       1000 kB\n");
  box.write("sys/devices/system/cpu/intel_pstate/no_turbo", "1\n");
  box.write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor/unreadable", "");
  Snapshot snapshot;
  detect_machine(snapshot.facts, box / "");
  CHECK(snapshot.text("host.memory") == "1024000");
  CHECK(snapshot.text("system.turbo") == "off");
  for (const char* name : {"host.cpu", "system.governor", "system.os", "system.swap"}) {
    CHECK_FALSE(snapshot.text(name));
  }
}

TEST_CASE("what is enforced reaches the target, and is recorded as such", "[environment]") {
  Sandbox box;
  const std::string cpu = std::to_string(allowed_cpus().back());
  box.probe("--time 30s --threads 3 --env MKL_NUM_THREADS=1 --affinity " + cpu,
            "sh -c 'echo $OMP_NUM_THREADS $MKL_NUM_THREADS $N $(grep allowed_list "
            "/proc/self/status | head -1 | cut -f2)'");
  CHECK(box.read("p1/output/1.stdout") == "3 1 1 " + cpu + "\n");
  const Facts facts = box.record("p1").environments.at(0).facts;
  CHECK(facts.at("process.env.OMP_NUM_THREADS").source == "enforced");
  CHECK(facts.at("process.affinity").source == "enforced");
  CHECK(facts.at("host.cores").source == "detected");
  CHECK_THAT(box.run("howbig run --time 1s --affinity 8000 -- true {n}").err, Has("only CPUs"));
}

TEST_CASE("--require refuses before anything runs, and --warn-unless warns", "[environment]") {
  const Sandbox box;
  const std::string run = "howbig run --time 30s --max 1 --out r ";
  CHECK(box.run(run + "--require 'host.cores>=9999' -- touch ran{n}").status == 2);
  CHECK_THAT(box.run(run + "--require host.core=1 -- touch ran{n}").err,
             Has("did you mean 'host.cores'"));
  CHECK_FALSE(fs::exists(box / "r"));
  const Reply reply = box.run(
      run + "--require 'host.cores>=1' --warn-unless 'host.cores>=9999' --json -- true {n}");
  CHECK(reply.status == 0);
  CHECK_THAT(dump(reply.json()["warnings"]), Has("host.cores>=9999"));
}

TEST_CASE("declarations and describers add facts, each with its source", "[environment]") {
  const Sandbox box;
  box.write(".config/howbig/machine.toml",
            "\xEF\xBB\xBF[runner]\r\nkind = '$(touch ran)'\r\nname = 'old'\r\n");
  box.write("build/CMakeCache.txt",
            "CMAKE_BUILD_TYPE:STRING=Release\nCMAKE_CXX_COMPILER:FILEPATH=/"
            "cc\nCMAKE_CXX_FLAGS_RELEASE:STRING=-O3\n");
  box.script("build/kernel", "true");
  const Reply reply = box.run(
      "MINE=7 howbig env --json --declare runner.name=new --declare host.cores=9999 --record-env "
      "MINE "
      "--describe 'one=echo text' --describe 'two=echo a=1; echo b=2' --describe bad=false -- "
      "build/kernel");
  const Json facts = reply.json()["facts"];
  CHECK(facts["runner.kind"] == Json{{"value", "$(touch ran)"}, {"source", "declared"}});
  CHECK(facts["runner.name"]["value"] == "new");
  CHECK(facts["host.cores"]["declared"] == "9999");
  CHECK(facts["process.env.MINE"]["value"] == 7);
  CHECK(facts["one"]["value"] == "text");
  CHECK(facts["two.b"] == Json{{"value", 2}, {"source", "two"}});
  CHECK(facts["target.cmake.cxx_flags"]["value"] == "-O3");
  CHECK_THAT(reply.err, Has("host.cores is declared as 9999") && Has("--describe bad"));
  CHECK_FALSE(fs::exists(box / "ran"));
}

TEST_CASE("no secret reaches a record", "[environment]") {
  const Sandbox box;
  box.run(
      "git init -q . && echo 1 > f && git add f && git -c user.name=t -c user.email=t@example.org "
      "commit -qm t && echo 2 > f &&"
      "git remote add origin 'https://me:hunter2a@example.org/r.git?t=hunter2b'");
  box.run(
      "API_TOKEN=hunter2c JAVA_TOOL_OPTIONS='-Xmx1g -Dp=hunter2d' OTHER=hunter2e howbig run --time "
      "30s --max 1 --out r "
      "--describe 'leak=echo $API_TOKEN' -- sh -c 'echo out of memory $API_TOKEN; exit {n}'");
  const Snapshot snapshot = box.record().environments.at(0);
  CHECK(snapshot.text("target.git.remote") == "https://example.org/r.git");
  CHECK(snapshot.text("target.git.dirty") == "true");
  CHECK(snapshot.text("process.env.JAVA_TOOL_OPTIONS") == "-Xmx1g");
  CHECK(box.run("grep -r hunter2 r").status == 1);
  const Reply refused = box.run("howbig run --time 1s --env API_TOKEN=hunter2 -- true {n}");
  CHECK_THAT(refused.err, Has("export it instead") && !Has("hunter2"));
}

TEST_CASE("a German locale changes nothing", "[environment]") {
  const Sandbox box;
  REQUIRE(box.run("localedef -i de_DE -f ISO-8859-1 ./de_DE").status == 0);
  const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE; ";
  REQUIRE(box.run(german + "locale decimal_point").out == ",\n");
  const Reply reply =
      box.run(german + "howbig run --limit seconds=2.5 --json -- echo howbig: seconds={n}.25");
  CHECK(reply.json()["largest"] == 2);
  CHECK_THAT(reply.err, Has("2.25 s"));
}

TEST_CASE("a secret in the command is used, and is neither recorded nor reported",
          "[environment]") {
  const Sandbox box;
  box.script("target", R"(case "$*" in *hunter2xyz*) echo howbig: work=$1 ;; esac)");
  const auto [arguments, recoverable] =
      GENERATE(table<std::string, bool>({{"--auth=$API_TOKEN", true},
                                         {"https://me:$API_TOKEN@example.org/db", true},
                                         {"$DATABASE_URL", true},
                                         {"ftp://me:hunter2xyz9@example.org", false},
                                         {"--password ahunter2xyz", false},
                                         {"-passphrase ahunter2xyz", false},
                                         {"-u bob:hunter2xyz", false},
                                         {"https://hunter2xyz@example.org/r.git", false},
                                         {"https://me:a/hunter2xyz@example.org", false},
                                         {R"('{"password":"hunter2xyz"}')", false},
                                         {"'https://example.org/?token=ahunter2xyz&a=1'", false}}));
  const std::string exports =
      recoverable ? "export API_TOKEN=hunter2xyz DATABASE_URL=pg://u:1hunter2xyz@h; " : "";
  const std::string run = "howbig run --limit work=5 --out r --resume -- ./target {n} " + arguments;
  CAPTURE(arguments);
  const Reply reply = box.run(exports + run);
  CHECK(reply.out == "5\n");
  CHECK_FALSE(reply.err.contains("hunter2"));
  CHECK(box.run("grep -r hunter2 r").status == 1);

  box.run("sed -i '5,$d' r/journal.jsonl");
  CHECK_THAT(box.run("howbig resume r").err,
             Has(recoverable ? "export that variable" : "whole howbig run command"));
  CHECK(box.run(exports + (recoverable ? "howbig resume r" : run)).out == "5\n");
}

TEST_CASE("a password that an older record holds stays out of its reports", "[environment]") {
  const Sandbox box;
  box.run(
      "howbig run --time 30s --max 1 --out r -- true {n} URL; sed -i 's|URL|ftp://me:hunter2@h|' "
      "r/journal.jsonl");
  const Reply reply = box.run(
      "howbig status r; for f in markdown latex csv json html; do howbig report r --format $f; "
      "done");
  CHECK(reply.out.contains("ftp://"));
  CHECK_FALSE(reply.out.contains("hunter2"));
}

TEST_CASE("a study file with a password in it is refused", "[environment]") {
  const Sandbox box;
  box.write("p.toml", "time = 9\n[tool.t]\ncommand = ['true', '{n}', 'pg://me:hunter2@h']");
  CHECK_THAT(box.run("howbig study p.toml").err,
             Has("p.toml:3") && Has("export it") && !Has("hunter2"));
}

TEST_CASE("what only resembles a secret is recorded as it is", "[environment]") {
  const Sandbox box;
  const std::string words =
      "http://host:8080/a@b --eos-token='</s>' -u 1000:1000 ssh://git@host --key=2";
  CHECK(box.run("DB_PASSWORD=123456 howbig run --limit work=9 --max 1234567 --out r -- echo "
                "howbig: work={n} " +
                words)
            .out == "9\n");
  CHECK_FALSE(box.read("r/journal.jsonl").contains("{secret"));
}

TEST_CASE("an empty XDG_CONFIG_HOME stands for ~/.config", "[environment]") {
  const Sandbox box;
  box.write(".config/howbig/machine.toml", "rack = 'home'\n");
  box.write("howbig/machine.toml", "rack = 'working directory'\n");
  CHECK(box.run("XDG_CONFIG_HOME= howbig env --json").json()["facts"]["rack"]["value"] == "home");
}

}  // namespace howbig::test
