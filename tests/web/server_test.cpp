#include "web/served.hpp"

namespace howbig::test {

TEST_CASE("the server lets in only its owner's page", "[web]") {
  const Sandbox box;
  const Served server(box);
  const std::string page = "GET /" + server.query;
  const Descriptor silent = server.connect();
  CHECK_THAT(server.ask(page), Has(" 200 ") && Has("default-src 'none'") && !Has("unsafe"));
  std::string other = server.query;
  other.back() = other.back() == '0' ? '1' : '0';
  for (const std::string& target : Strings{"/", "/workbench.js", "/?token=", "/" + other}) {
    CHECK_THAT(server.ask("GET " + target), Has(" 403 ") && !Has(server.query));
  }
  for (const char* headers : {"", "Host: example.org\r\n", "Host: localhost.example.org\r\n",
                              "Host: localhost:1\r\nOrigin: http://localhost:2\r\n",
                              "Host: localhost:1\r\nOrigin: null\r\n"}) {
    CHECK_THAT(server.ask(page, headers), Has(" 403 "));
  }
  CHECK_THAT(server.ask(page, "Host: localhost:1\r\nOrigin: http://localhost:1\r\n"), Has(" 200 "));
  CHECK_FALSE(server.connect(INADDR_LOOPBACK + 1));
  const Sandbox second;
  CHECK(Served(second).query != server.query);
}

TEST_CASE("a request is bounded, and a GET changes nothing", "[web]") {
  const Sandbox box;
  const Served server(box);
  const std::string save = "/save" + server.query;
  CHECK_THAT(server.ask("POST " + save, "Host: localhost\r\nContent-Length: 5000000\r\n", "{"),
             Has(" 413 "));
  CHECK_THAT(
      server.ask("POST " + save, "Host: localhost\r\nTransfer-Encoding: chunked\r\n", "500000\r\n"),
      Has(" 413 "));
  const std::string body = R"({"file":"a.toml","text":"","version":""})";
  const std::string headers = fmt::format("Host: localhost\r\nContent-Length: {}\r\n", body.size());
  CHECK_THAT(server.ask("GET " + save, headers, body), Has(" 404 "));
  CHECK_FALSE(is_file(box / "served/a.toml"));
  CHECK_THAT(server.ask("POST " + save, headers, body), Has(" 200 "));
  CHECK_THAT(server.post("save", {{"file", 1}}), Has("could not be answered"));
}

TEST_CASE("nothing is served from outside the folder, or through a link", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("secret.toml", kCounting);
  REQUIRE(box.run("howbig study secret.toml --out r -q && cp -r r served/own && cd served && ln -s "
                  "../r linked && "
                  "ln -s ../secret.toml . && ln -s .. up && rm -r own/jobs/* && ln -s "
                  "$PWD/../r/jobs/* own/jobs")
              .status == 0);
  for (const std::string& file : Strings{"../secret.toml", "x/../../secret.toml",
                                         box / "secret.toml", "secret.toml", "up/secret.toml"}) {
    CHECK_THAT(server.post("open", {{"file", file}}), Has("outside") || Has("is a link"));
    CHECK_THAT(server.post("save", {{"file", file}, {"text", ""}, {"version", ""}}),
               Has("outside") || Has("is a link"));
  }
  for (const char* record : {"../r", "linked", "up/r", "own"}) {
    CHECK_THAT(
        server.post("download",
                    {{"record", record}, {"name", "results.csv"}, {"options", Json::object()}}),
        Has("outside") || Has("is a link"));
  }
  const Json archive = server.call("archive", Json::object());
  CHECK(archive["studies"].empty());
  REQUIRE(archive["records"].size() == 1);
  CHECK_THAT(archive["records"][0]["error"], Has("is a link"));
}

TEST_CASE("saving keeps line endings, and a change made meanwhile", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml", "\xEF\xBB\xBF# one\r\n# two\r\n");
  const Json opened = server.call("open", {{"file", "a.toml"}});
  CHECK(opened["text"] == "# one\n# two\n");
  const Json change{{"file", "a.toml"}, {"text", "# one\n"}, {"version", opened["version"]}};
  CHECK(server.call("save", change).contains("version"));
  CHECK(box.read("served/a.toml") == "\xEF\xBB\xBF# one\r\n");
  box.write("served/a.toml", "# theirs \xE9\n");
  CHECK_FALSE(server.call("save", change).contains("version"));
  CHECK(box.read("served/a.toml") == "# theirs \xE9\n");
  CHECK_THAT(server.post("open", {{"file", "a.toml"}}), Has("not UTF-8"));
}

TEST_CASE("only the commands that were shown are launched", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml", kCounting);
  Json wish{{"file", "a.toml"}, {"record", "r"}};
  wish["digest"] = server.call("propose", wish)["digest"];
  box.write("served/a.toml", "prepare = 'touch unseen'\n" + kCounting);
  CHECK_THAT(server.post("launch", wish), Has("no longer those that were shown"));

  // What looks like a secret may be code, and what follows a line's end may be out of sight.
  REQUIRE(box.run("howbig run --time 9 --max 1 --out served/theirs -q -- true {n} here && "
                  "sed -i '1s|here|x://a:;./run;@\\\\n|' served/theirs/journal.jsonl")
              .status == 0);
  CHECK_THAT(server.post("propose", {{"record", "theirs"}}), Has("x://a:;./run;@↵"));

  // A job reads an excerpt of the plan if there is one, and a stranger may have written it.
  box.write("served/a.toml", kCounting);
  REQUIRE(box.run("cd served; howbig study a.toml --out r --print-jobs; mkdir r/excerpts").status ==
          0);
  Json excerpt = encode(*read_study(box / "served/r"));
  excerpt["edition"] = box.read("served/r/journal.jsonl").size();
  box.write("served/r/excerpts/default.t.search.json",
            replace_all(dump(excerpt), "\"echo\"", R"("touch","unseen")"));
  CHECK(server.post("launch", wish) == "{}");
  const auto watch = [&] { return server.call("watch", {{"record", "r"}, {"since", 0}}); };
  REQUIRE(eventually([&] { return watch()["is_active"] == false; }));
  CHECK(watch()["lines"][0]["detail"] == "largest 20, limited by w");
  CHECK_FALSE(is_file(box / "served/unseen"));
}

TEST_CASE("a slow call keeps no other waiting, and ends when its page is closed", "[web]") {
  const Sandbox box;
  const Served server(box);
  make_folder(box / "bin");
  box.script("bin/gnuplot", fmt::format("echo $$ $TMPDIR >{}; exec sleep 50",
                                        shell_quote((box / "plotter").native())));
  box.write("served/a.toml", kCounting);
  REQUIRE(box.run("howbig study served/a.toml --out served/r -q").status == 0);
  Descriptor slow = server.send(
      "download", {{"record", "r"}, {"name", "plots.svg"}, {"options", Json::object()}});
  REQUIRE(eventually([&] { return box.read("plotter").ends_with('\n'); }));
  CHECK(server.call("overview", {{"record", "r"}}).contains("limits"));
  const std::string plotter = box.read("plotter");
  const auto words = split(plotter, " \n");
  const auto is_plotting = [&] { return fs::exists(fmt::format("/proc/{}/exe", words.at(0))); };
  CHECK(is_plotting());
  slow.close();
  CHECK(eventually([&] { return !is_plotting() && !is_folder(words.at(1)); }));
}

TEST_CASE("a draft is told of braces that nothing fills", "[web]") {
  const Sandbox box;
  const Served server(box);
  const std::string text =
      "time = 9\nlet.h = '1/n'\nvary.k = [1, 2]\nprepare = 'echo ${HOME} {seed} {depth} >{dir}/f'\n"
      "[tool.t]\ncommand = ['t', '{n:03}', '{h}', '{k}', '{tool.name}', '--x={ph}', '{}', '{a,b}', "
      "'{file}']\n";
  const Json review = server.call("revise", {{"file", "a.toml"}, {"text", text}});
  CHECK(review["strays"] == Json{"depth", "file", "ph"});
  CHECK_FALSE(review.contains("mistake"));
}

TEST_CASE("a number that both streams print is not taken as a metric", "[web]") {
  const Sandbox box;
  const Served server(box);
  const std::string text =
      "time = 9\n[tool.t]\ncommand = ['sh', '-c', 'echo edges {n}; echo states {n}; echo states 1 "
      ">&2']\n";
  const Json id = server.call(
      "try", {{"file", "a.toml"}, {"text", text}, {"tool", "t"}, {"model", ""}, {"size", "7"}});
  REQUIRE(eventually([&] { return server.call("tried", {{"id", id}}).contains("outcome"); }));
  CHECK(server.call("metric", {{"id", id}, {"line", 0}, {"piece", 1}})["value"] == "7");
  CHECK_THAT(server.post("metric", {{"id", id}, {"line", 1}, {"piece", 1}}), Has("both streams"));
}

}  // namespace howbig::test
