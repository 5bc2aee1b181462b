#include "report/figures.hpp"
#include "support/example_study.hpp"

namespace howbig::test {

TEST_CASE("tables show limits, overruns and what does not apply", "[report]") {
  const Sandbox box;
  write_example_study(box);
  box.run("howbig study s/paper.toml --out r");
  CHECK_THAT(box.run("howbig report r").out, Has("| new | **50** |") && Has("Limited by work.") &&
                                                 Has("| over budget |") && Has("| n/a |") &&
                                                 Has("Medians"));
  CHECK_THAT(box.run("howbig report r --format csv").out,
             Has("\nlimit,ring,old,,found,10,11,work,") && Has("\ninstance,ring,old,20,over,"));
  CHECK(box.run("howbig report r --json").json()["instances"].size() == 11);

  SECTION("the same bytes from a copy, elsewhere and later") {
    const std::string all =
        "for f in latex markdown csv json html; do howbig report $r --format $f; done; "
        "howbig report $r --plot p.pdf --plot p.svg --cactus c.pdf; cat p.pdf p.svg c.pdf";
    const std::string here = box.run("r=r; " + all).out;
    CHECK((box.run("cp -r r s/copy; cd s; sleep 1; export TZ=Asia/Tokyo; r=copy; " + all).out ==
           here));
    CHECK(here.contains("%PDF"));
  }
  SECTION("mixed hardware is flagged") {
    box.run(
        R"sh(sed -i -E 's/"host.cores":."value":/&99/; s/"(id|environment)": *"/&x/' r/jobs/ring.old.search/journal.jsonl)sh");
    for (const std::string format : {"latex", "markdown", "html", "json"}) {
      CHECK(box.run("howbig report r --format " + format).out.contains("Mixed hardware"));
    }
  }
}

TEST_CASE("a median counts the runs that did not pass", "[report]") {
  const auto instance = [](const std::vector<double>& times) {
    Record record;
    for (const double seconds : times) {
      record.probes.push_back(
          {.n = 1, .outcome = seconds > 0 ? Outcome::ok : Outcome::timeout, .seconds = seconds});
    }
    return gather({{{.kind = Kind::instances}, record}}).series.at(0).instances.at(1);
  };
  CHECK(instance({3, 1, 2}).median_of("time") == 2);
  CHECK(instance({1, 2, -1}).median_of("time") == 2);
  CHECK(instance({1, -1, -1}).is(Outcome::ok));
  CHECK_FALSE(instance({1, -1, -1}).median_of("time"));
  CHECK_FALSE(instance({1, -1}).median_of("time"));
}

TEST_CASE("names stay text in every format", "[report]") {
  const Sandbox box;
  std::string study = replace_all(kExampleStudy, "[model.ring]",
                                  R"([model.'a_b & <c> 100% é模型 `touch ran` "\input{x}|#'])");
  study = replace_all(study, "[tool.new]",
                      "[tool.'=1+1 $^~@`touch ran`</script><img src=x onerror=document.title=1>']");
  write_example_study(box, study);
  box.run("sed -i '1a echo private words' s/tool; howbig study s/paper.toml --out r");

  CHECK_THAT(box.run("howbig report r --format csv").out,
             Has(",'=1+1") && Has(R"("a_b & <c> 100% é模型 `touch ran` ""\input{x}|#")"));
  CHECK_THAT(box.run("howbig report r").out,
             Has(R"(a\_b &amp; &lt;c&gt; 100% é模型 \`touch ran\` "\\input{x}\|#)"));

  box.write(
      "paper.tex",
      R"(\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document})");
  const Reply latex = box.run(
      "howbig report r --format latex > t.tex && pdflatex -halt-on-error paper.tex >&2 && "
      "pdftotext paper.pdf -");
  CHECK(latex.status == 0);
  CHECK_THAT(latex.err, !Has("Overfull"));
  CHECK_THAT(latex.out, Has("<c>") && Has("100%") && Has("[U+6A21]") && Has("input{x}"));

  CHECK(box.run("howbig report r --plot p.svg --cactus c.pdf").status == 0);
  CHECK_THAT(box.read("p.svg"), Has("`touch ran`") && !Has("<c>") && !Has("<img"));
  CHECK_FALSE(fs::exists(box / "ran"));

  const std::string page = box.run("howbig report r --format html | tee page.html").out;
  CHECK_FALSE(page.contains("<img src=x"));
  CHECK_FALSE(page.contains("private words"));
  CHECK(box.run("howbig report r --format html --with-output").out.contains("private words"));
}

}  // namespace howbig::test
