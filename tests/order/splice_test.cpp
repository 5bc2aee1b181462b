#include "order/placeholders.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {

TEST_CASE("a value stays text at every kind of place in a script", "[order]") {
  const Strings scripts{"printf %s {dir}",
                        R"(printf %s "{dir}")",
                        "printf %s '{dir}'",
                        "printf %s $'{dir}'",
                        R"sh(x="$(printf %s {dir})"; printf %s "$x")sh",
                        R"sh(printf %s "$(printf %s '{dir}')")sh",
                        R"sh(printf %s "`printf %s {dir}`")sh",
                        "# it's a comment on {dir}\nprintf %s {dir}",
                        R"(: \' "it's" a#'b'; printf %s {dir})",
                        "x=$((1 << 2))\nprintf %s '{dir}'",
                        "case a in a) printf %s '{dir}' ;; esac",
                        R"sh(printf %s "$(case a in a) printf %s {dir} ;; esac)")sh",
                        ": <<E\nit's\nE\nprintf %s {dir}",
                        "head -c -1 <<E\n{dir}\nE",
                        "head -c -1 <<-'E'\n\t{dir}\n\tE",
                        R"(printf %s "${UNSET:-{dir}}")"};
  for (const char* value :
       {"a b", "a;touch ran", R"(it's $(touch ran) `touch ran` "*" \)", "", "plain"}) {
    for (const std::string& script : scripts) {
      const std::string filled = Bindings{1, "1", value}.fill(script, Syntax::shell);
      CAPTURE(filled);
      CHECK(capture({.command = shell_command(filled), .directory = "/proc"}, 20).out == value);
    }
  }
}

TEST_CASE("a study's names and arrays reach commands as they are", "[study]") {
  const Sandbox box;
  box.write("my dir/p.toml", R"toml(time = "30s"
instances = [1]
prepare = """# don't split
x="$(printf '[%s]' {model.name} {tool.flags} {study} {model.file})"; echo "$x" > {dir}/said"""
[tool.t]
command = ["sh", "-c", "cat \"$0\"; printf '<%s>' \"$@\"", "{dir}/said", "{tool.flags}", "{tool.none}", "{n}"]
flags = ["-a", "b c", "--in={model.file}"]
none = []
[model."a;touch b"]
file = "f {n}"
)toml");
  REQUIRE(box.run("howbig study 'my dir/p.toml' --out 'my record'").status == 0);
  CHECK(box.run("cat my?record/jobs/*/output/1.stdout").out ==
        fmt::format("[a;touch b][-a][b c][--in=f 1][{}][f 1]\n<-a><b c><--in=f 1><1>",
                    (box / "my dir").string()));
  CHECK_FALSE(fs::exists(box / "my dir/b"));
}

TEST_CASE("arithmetic in a placeholder is refused, and other braces are not", "[order]") {
  for (const char* text :
       {"{n*2}", "--size={2 * n}", "./m {n+1} {n}", "{n^2}", "{(n-1)/2}", "{seed+1}"}) {
    CHECK_THROWS_WITH(refuse_arithmetic(text), Has("is not a placeholder"));
  }
  for (const char* text :
       {"{n}", "${n-1}", "{n++}", "{n+=1}", "{1+2}", "print(f'{n*2}')", "{a,b}"}) {
    CHECK_NOTHROW(refuse_arithmetic(text));
  }
}

}  // namespace howbig::test
