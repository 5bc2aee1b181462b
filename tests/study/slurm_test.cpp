// What the real Slurm of tests/system cannot be made to do.
#include "study/slurm.hpp"
#include "slurm/commands.hpp"
#include "study/excerpts.hpp"
#include "study/study_file.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("what is asked of Slurm clashes with nothing that the study chose", "[study]") {
  const StudyPlan plan = parse_study(
      "time = '8h'\nmemory = '1GiB'\ngpu-memory = '1GiB'\n[tool.t]\ncommand = ['t', '{n}']",
      "/s/p.toml");
  const auto asked = [&](const StringMap& chosen, std::optional<double> allowed = {}) {
    return join(sbatch_options(jobs_of(plan).at(0), chosen, allowed), " ");
  };
  const auto [chosen, rival] =
      GENERATE(table<std::string, std::string>({{"mem-per-gpu", "--mem="},
                                                {"cpus-per-gpu", "--cpus-per-task"},
                                                {"gpus-per-node", "--gres"},
                                                {"oversubscribe", "--exclusive"}}));
  CHECK_THAT(asked({}), Has(rival));
  CHECK_THAT(asked({{chosen, "1"}}), !Has(rival));
  CHECK_THAT(asked({}, 86400), Has("--time=1440"));
  CHECK_THROWS_WITH(asked({}, 3600), Has("choose another partition"));
}

TEST_CASE("Slurm's times are read in all their forms", "[study]") {
  CHECK(parse_slurm_time("2-12:00:00") == 216000);
  CHECK(parse_slurm_time("1-2") == 93600);
  CHECK(parse_slurm_time("1:02:03\n") == 3723);
  CHECK(parse_slurm_time("0:57") == 57);
  CHECK(parse_slurm_time("90") == 5400);
  CHECK_FALSE(parse_slurm_time("UNLIMITED"));
}

TEST_CASE("a controller that times out neither ends a study nor gets it twice", "[study]") {
  const Sandbox box;
  make_folder(box / "bin");
  const std::string timed_out = "{ echo Socket timed out on send/recv operation >&2; exit 1; }";
  box.script("bin/scontrol", "true");
  box.script("bin/sbatch",
             fmt::format(R"(cd {}; printf '%s\n' "$@" | sed -n 's/^--job-name=//p' >>queue; {})",
                         shell_quote((box / "").native()), timed_out));
  box.script(
      "bin/squeue",
      fmt::format("echo \"$@\" >asked; mkdir once 2>&- && {}; cat queue 2>&-; true", timed_out));
  box.write("p.toml", "time = 9\n[tool.t]\ncommand = ['true', '{n}']\n[slurm]\nclusters = 'far'");
  const Reply reply = box.run("PATH=$PWD/bin:$PATH howbig study p.toml --out s --slurm");
  CHECK(reply.status == 0);
  CHECK(split(box.read("queue"), "\n").size() == 1);
  CHECK_THAT(box.read("asked"), Has("--clusters=far") && Has("--user="));
}

TEST_CASE("a job of a large study reads only its part of the plan, while that is the plan",
          "[study]") {
  const Sandbox box;
  std::string text = "limit.x = 3\n[tool.t]\ncommand = ['echo', 'howbig: x={n}']\n";
  for (int model = 0; model < 300; ++model) text += fmt::format("[model.m{}]\n", model);
  box.write("p.toml", text);
  REQUIRE(box.run("howbig study p.toml --out s --print-jobs | sed -n 200p | sh").status == 0);
  CHECK(box.record("s/jobs/m199.t.search").result->largest == 3);
  CHECK(read_study_for(box / "s", {"m7.t.search"})->cells.size() < 20);
  CHECK(read_study_for(box / "s", {"m7.t.search", "m2*"})->cells.size() == 300);

  box.write("p.toml", replace_all(text, "x = 3", "x = 5"));
  REQUIRE(box.run("howbig study p.toml --out s --only m0 && howbig job s m7.t.search").status == 0);
  CHECK(box.record("s/jobs/m7.t.search").result->largest == 5);
}

}  // namespace howbig::test
