#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>

#include "order/pattern.hpp"
#include "support/sandbox.hpp"

namespace howbig::test {
namespace {

// The real server, on the sandbox's folder `served`.
class Served {
 public:
  explicit Served(const Sandbox& box) {
    make_folder(box / "served");
    pid_ = box.start("howbig serve served --port 0 -q >address");
    REQUIRE(eventually([&] { return box.read("address").ends_with('\n'); }));
    const std::string address = box.read("address");
    port_ = std::stoi(std::string(Pattern(R"(^http://127\.0\.0\.1:(\d+)/)").capture(address)));
    query = Pattern(R"(\?token=[0-9a-f]{48})").capture(address);
  }
  ~Served() {
    ::kill(pid_, SIGTERM);
    Sandbox::finish(pid_);
  }
  Served(const Served&) = delete;
  Served& operator=(const Served&) = delete;

  Descriptor connect(in_addr_t host = INADDR_LOOPBACK) const {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port_)), {htonl(host)}, {}};
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      socket.close();
    }
    return socket;
  }

  std::string ask(const std::string& line, const std::string& headers = "Host: localhost:1\r\n",
                  const std::string& body = "") const {
    const Descriptor socket = connect();
    write_all(socket.get(),
              fmt::format("{} HTTP/1.1\r\n{}Connection: close\r\n\r\n{}", line, headers, body));
    return read_all(socket.get()).value_or("");
  }

  std::string post(const std::string& call, const Json& given) const {
    const std::string body = dump(given);
    const std::string reply =
        ask("POST /" + call + query,
            fmt::format("Host: localhost\r\nContent-Length: {}\r\n", body.size()), body);
    return reply.substr(reply.find("\r\n\r\n") + 4);
  }
  Json call(const std::string& name, const Json& given) const {
    return Json::parse(post(name, given));
  }

  std::string query;

 private:
  pid_t pid_;
  int port_;
};

const std::string kCounting = "limit.w = 20\n[tool.t]\ncommand = ['echo', 'howbig: w={n}']\n";

}  // namespace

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

TEST_CASE("watching tells only what has changed, and sees a writer die", "[web]") {
  const Sandbox box;
  const Served server(box);
  box.write("served/a.toml",
            "time = 60\n[tool.t]\ncommand = ['sleep', '5{n}']\n[model.a]\n[model.b]\n");
  REQUIRE(box.run("howbig study served/a.toml --out served/r --print-jobs").status == 0);
  Json standing{{"revision", 0}};
  const auto changes = [&] {
    standing = server.call("watch", {{"record", "r"}, {"since", standing["revision"]}});
    return standing["lines"];
  };
  CHECK(changes().size() == 2);
  CHECK(changes().empty());
  const pid_t job = box.start("howbig job served/r b.t.search -q");
  REQUIRE(
      eventually([&] { return !changes().empty() && !standing["lines"][0]["flights"].empty(); }));
  CHECK(standing["lines"].size() == 1);
  ::kill(job, SIGKILL);
  Sandbox::finish(job);
  CHECK(changes().at(0)["state"] == "stopped");
}

}  // namespace howbig::test
