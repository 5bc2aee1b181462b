#include "web/workbench.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "base/side_work.hpp"
#include "base/signals.hpp"
#include "web/assets.hpp"
#include "web/calls.hpp"
#include "web/guard.hpp"

namespace howbig {
namespace {

constexpr std::uint16_t kUsualPort = 8642;
constexpr std::size_t kMostRequestBytes = 4 << 20;
// A request costs a browser far more than a look costs the server, so one waits for news.
constexpr double kSecondsBetweenLooks = 1.2;
constexpr double kLongestHold = 25;
constexpr double kShareOfACore = 0.007;
constexpr int kMostHeld = 4;  // A browser has six connections for all its windows.

HttpResponse plain_text(unsigned status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text};
}

HttpResponse page_file(const std::string& path, const Guard& guard) {
  if (path == "/") {
    return {200, "text/html; charset=utf-8",
            fmt::format(fmt::runtime(kWorkbench), fmt::arg("query", guard.query()))};
  }
  if (path == "/workbench.css") {
    return {200, "text/css; charset=utf-8", std::string(kPageStyle) + kWorkbenchStyle};
  }
  if (path == "/d3.js") return {200, "text/javascript; charset=utf-8", kChartLibrary};
  if (path == "/workbench.js") {
    return {200, "text/javascript; charset=utf-8",
            fmt::format("\"use strict\";\n{}{}", kComponentsScript, kWorkbenchScript)};
  }
  return plain_text(404, "There is no such page.");
}

// The page is told what a call cost, so that it can ask rarely for what is dear.
HttpResponse answer_with(std::string body, double cpu_seconds) {
  return {200,
          "application/octet-stream",
          std::move(body),
          {{"Call-Cost", fmt::format("{:.4f}", cpu_seconds)}, {"Call-Time", timestamp()}}};
}

HttpResponse answer_at_desk(DeskCall call, Desk& desk, const HttpRequest& request) {
  const double began = now(CLOCK_PROCESS_CPUTIME_ID);
  std::string body = call(desk, Json::parse(request.body));
  const double cost = now(CLOCK_PROCESS_CPUTIME_ID) - began;
  if (body == kNothingNew && request.held_seconds < kLongestHold &&
      request.others_held < kMostHeld) {
    return {.hold_seconds = std::clamp(cost / kShareOfACore, kSecondsBetweenLooks, kLongestHold)};
  }
  return answer_with(std::move(body), cost);
}

HttpResponse answer_aside(SideCall call, const Workspace& workspace, HttpRequest& request) {
  constexpr double kShareOfTheWait = 0.1;
  constexpr double kShortestPause = 0.002;
  constexpr double kLongestPause = 0.1;
  if (!request.memo.has_value()) {
    request.memo =
        std::make_shared<SideWork>([&] { return call(workspace, Json::parse(request.body)); });
  }
  auto outcome = std::any_cast<const std::shared_ptr<SideWork>&>(request.memo)->take();
  if (!outcome) {
    return {.hold_seconds =
                std::clamp(kShareOfTheWait * request.held_seconds, kShortestPause, kLongestPause)};
  }
  return outcome->succeeded ? answer_with(std::move(outcome->text), outcome->cpu_seconds)
                            : plain_text(400, outcome->text);
}

HttpResponse answer_call(Desk& desk, HttpRequest& request) try {
  static const Calls kCalls = [] {
    Calls all = study_calls();
    all.merge(record_calls());
    all.merge(launch_calls());
    return all;
  }();
  const auto call = kCalls.find(std::string_view(request.path).substr(1));
  if (call == kCalls.end()) return plain_text(404, "There is no such call.");
  if (const auto* aside = std::get_if<SideCall>(&call->second)) {
    return answer_aside(*aside, desk.workspace, request);
  }
  return answer_at_desk(std::get<DeskCall>(call->second), desk, request);
} catch (const UserError& error) {
  return plain_text(400, error.what());
} catch (const std::exception& error) {
  return plain_text(400, std::string("the request could not be answered: ") + error.what());
}

HttpResponse respond(Desk& desk, const Guard& guard, HttpRequest& request) {
  if (const auto objection = guard.objection(request)) return plain_text(403, *objection);
  if (request.method == "GET") return page_file(request.path, guard);
  if (request.method == "POST" && request.path.starts_with('/')) return answer_call(desk, request);
  return plain_text(405, "There is no such method.");
}

std::unique_ptr<HttpServer> listen_on(std::optional<Size> port,
                                      const HttpServer::Handler& handler) {
  if (port > UINT16_MAX) refuse_option("port", "it must be at most {}", UINT16_MAX);
  try {
    return std::make_unique<HttpServer>(port.value_or(kUsualPort), kMostRequestBytes, handler);
  } catch (const std::system_error& error) {
    if (!port) return listen_on(0, handler);
    refuse_option("port", "cannot listen on {}: {}; give 0 for any free one", *port,
                  error.code().message());
  }
}

}  // namespace

void serve_workbench(const fs::path& folder, const Serving& serving,
                     const std::function<void(const std::string&)>& tell) {
  Signals signals;
  Desk desk(folder);
  const Guard guard;
  const auto server = listen_on(serving.port, [&](HttpRequest& request) {
    HttpResponse response = respond(desk, guard, request);
    std::ranges::move(Guard::headers(), std::back_inserter(response.headers));
    return response;
  });
  tell(fmt::format("http://127.0.0.1:{}/?{}", server->port(), guard.query()));
  while (!signals.stop()) {
    desk.background.reap();
    server->run_until_readable(signals.descriptor());
  }
}

}  // namespace howbig
