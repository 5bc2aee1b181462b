#include "supervisor/channel.hpp"

#include <sys/socket.h>

#include "base/clock.hpp"
#include "base/json.hpp"

namespace howbig {

void fields(auto& each, Is<Launch> auto& launch) {
  each("command", launch.command);
  each("directory", launch.directory);
  each("environment", launch.environment);
  each("cpus", launch.cpus);
  each("mark", launch.mark);
}

void fields(auto& each, Is<TaskLimits> auto& limits) {
  each("time", limits.time);
  each("cpu", limits.cpu);
  each("memory", limits.memory);
  each("gpu_memory", limits.gpu_memory);
  each("spend", limits.spend);
  each("backstop", limits.backstop);
  each("idle", limits.idle);
}

void fields(auto& each, Is<ShmemScope> auto& scope) {
  each("own_folders", scope.own_folders);
  each("shared_folders", scope.shared_folders);
  each("prepared_since", scope.prepared_since);
}

void fields(auto& each, Is<Task> auto& task) {
  each("launch", task.launch);
  each("limits", task.limits);
  each("gpus", task.gpus);
  each("ok_exit", task.ok_exit);
  each("timed", task.timed);
  each("guarded_folders", task.guarded_folders);
  each("shmem", task.shmem);
  each("temporary_folder", task.temporary_folder);
  each("delegated_cgroup", task.delegated_cgroup);
}

void fields(auto& each, Is<Measurement> auto& measurement) {
  each("seconds", measurement.seconds);
  each("cpu_seconds", measurement.cpu_seconds);
  each("bytes", measurement.bytes);
  each("gpu_bytes", measurement.gpu_bytes);
  each("gpu_accounting", measurement.gpu_accounting);
  each("exit_code", measurement.exit_code);
  each("signal", measurement.signal);
  each("leftover_crashed", measurement.leftover_crashed);
  each("leftovers", measurement.leftovers);
  each("partly_stopped", measurement.partly_stopped);
  each("stopped_by", measurement.stopped_by);
  each("error", measurement.error);
  each("running", measurement.running);
}

namespace {

using Bytes = std::vector<std::uint8_t>;
using Streams = decltype(Launch::descriptors);

// A message with a launch's descriptors attached.
struct Envelope {
  explicit Envelope(Bytes& bytes) : data{bytes.data(), bytes.size()} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(Streams));
  }
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Streams))> control{};
  cmsghdr* rights = reinterpret_cast<cmsghdr*>(control.data());
  iovec data;
  msghdr header{};
};

// Waits for a message. There is no room if none will come.
Bytes room_for_next(int socket) {
  const ssize_t size = ::recv(socket, nullptr, 0, MSG_PEEK | MSG_TRUNC);
  return Bytes(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

}  // namespace

std::pair<Channel, Channel> Channel::connected() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    refuse_errno("cannot make a socket pair");
  }
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

// MessagePack rather than JSON text, which has no infinity and mangles what is not UTF-8.
bool Channel::send(const Task& task) const {
  Bytes bytes = Json::to_msgpack(task);
  Envelope envelope(bytes);
  std::memcpy(CMSG_DATA(envelope.rights), task.launch.descriptors.data(), sizeof(Streams));
  return ::sendmsg(descriptor(), &envelope.header, MSG_NOSIGNAL) > 0;
}

bool Channel::send(const Measurement& measurement) const {
  const Bytes bytes = Json::to_msgpack(measurement);
  return ::send(descriptor(), bytes.data(), bytes.size(),
                MSG_NOSIGNAL | (measurement.running ? MSG_DONTWAIT : 0)) > 0;
}

void Channel::hang_up() const { ::shutdown(descriptor(), SHUT_WR); }

bool Channel::ready() const {
  pollfd event{descriptor(), POLLIN, 0};
  return ::poll(&event, 1, 0) > 0;
}

std::optional<Channel::Delivery> Channel::receive_task() const {
  Bytes bytes = room_for_next(descriptor());
  Envelope envelope(bytes);
  if (bytes.empty() || ::recvmsg(descriptor(), &envelope.header, MSG_CMSG_CLOEXEC) <= 0 ||
      (envelope.header.msg_flags & MSG_CTRUNC) != 0) {
    return {};
  }
  Delivery delivery{Json::from_msgpack(bytes).get<Task>(), {}};
  Streams& streams = delivery.task.launch.descriptors;
  std::memcpy(streams.data(), CMSG_DATA(envelope.rights), sizeof streams);
  for (const int fd : streams) delivery.descriptors.emplace_back(fd);
  return delivery;
}

std::optional<Measurement> Channel::receive_measurement() const {
  Bytes bytes = room_for_next(descriptor());
  if (bytes.empty() || ::recv(descriptor(), bytes.data(), bytes.size(), 0) <= 0) return {};
  return Json::from_msgpack(bytes).get<Measurement>();
}

}  // namespace howbig
