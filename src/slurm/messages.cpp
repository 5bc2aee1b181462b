#include "slurm/messages.hpp"

#include <unistd.h>

#include "base/clock.hpp"
#include "record/codec.hpp"

namespace howbig {

void fields(auto& each, Is<Assignment> auto& assignment) {
  each("index", assignment.index);
  each("n", assignment.n);
  each("seconds_left", assignment.seconds_left);
  each("watch_writes", assignment.watch_writes);
  each("seed", assignment.seed);
  each("file", assignment.file);
}

void fields(auto& each, Is<Progress> auto& progress) {
  each("index", progress.index);
  each("preparing", progress.preparing);
  each("seconds", progress.seconds);
  each("bytes", progress.bytes);
}

namespace {

constexpr std::string_view kOpening = R"({"howbig":")";

void members(auto& each, Is<message::Welcome> auto& welcome) {
  each("request", welcome.request);
  each("owns_job", welcome.owns_job);
}

void members(auto& each, Is<message::Job> auto& job) {
  each("assignment", job.assignment);
  each("folder", job.folder);
  each("budget", job.budget);
}

void members(auto& each, Is<message::Ready> auto& ready) {
  each("snapshot", ready.snapshot);
  each("budget", ready.budget);
  each("seconds_left", ready.seconds_left);
  each("job", ready.job);
}

void members(auto& each, Is<message::Refusal> auto& refusal) {
  each("text", refusal.text);
  each("node", refusal.node);
}

void members(auto& each, Is<Progress> auto& progress) { each("progress", progress); }
void members(auto& each, Is<Probe> auto& probe) { each("probe", probe); }

template <class Bare>
  requires std::is_empty_v<Bare>
void members(auto& /*each*/, Bare& /*message*/) {}

template <std::size_t kKind = 0>
Message decode_message(const Json& json) {
  if constexpr (kKind + 1 < std::variant_size_v<Message>) {
    if (json.at("kind") != kKind) return decode_message<kKind + 1>(json);
  }
  std::variant_alternative_t<kKind, Message> held;
  FieldReader reader{json};
  members(reader, held);
  return held;
}

bool is_ready(int descriptor, short events) {
  std::array<pollfd, 1> polled{{{descriptor, events, 0}}};
  wait_for(polled, 0);
  return polled[0].revents != 0;
}

}  // namespace

std::string line_of(const Message& message) {
  Json json{{"howbig", HOWBIG_VERSION}, {"kind", message.index()}};
  FieldWriter writer{json};
  std::visit([&](const auto& held) { members(writer, held); }, message);
  return dump(json) + "\n";
}

void send(int descriptor, const Message& message) { write_all(descriptor, line_of(message)); }

void offer(int descriptor, const Message& message) {
  if (is_ready(descriptor, POLLOUT)) send(descriptor, message);
}

bool read_ready(int descriptor, std::string& text) {
  std::array<char, 1 << 14> buffer;
  while (is_ready(descriptor, POLLIN)) {
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count <= 0) return false;
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return true;
}

bool Inbox::has_next() {
  closed_ = closed_ || !read_ready(descriptor_, unfinished_);
  const std::size_t whole = unfinished_.rfind('\n') + 1;
  for (const std::string_view line : split(std::string_view(unfinished_).substr(0, whole), "\n")) {
    const Json json =
        Json::parse(line.substr(std::min(line.find(kOpening), line.size())), nullptr, false);
    if (json.is_discarded()) continue;
    if (json["howbig"] != HOWBIG_VERSION) {
      refuse("the nodes now have another release of howbig; resume the search with that one");
    }
    messages_.push_back(decode_message(json));
  }
  unfinished_.erase(0, whole);
  return !messages_.empty();
}

std::optional<Message> Inbox::next() {
  if (!has_next()) return {};
  Message message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

}  // namespace howbig
