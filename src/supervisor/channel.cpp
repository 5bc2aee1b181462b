#include "supervisor/channel.hpp"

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

void fields(auto& each, Is<GpuScope> auto& scope) {
  each("devices", scope.devices);
  each("enforced", scope.enforced);
  each("knows_pids", scope.knows_pids);
}

void fields(auto& each, Is<Task> auto& task) {
  each("launch", task.launch);
  each("limits", task.limits);
  each("gpus", task.gpus);
  each("forked", task.forked);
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
  each("gpus_used", measurement.gpus_used);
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

// Not JSON text, which has no infinity and mangles what is not UTF-8.
std::string packed(const Json& json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

}  // namespace

bool Channel::send(const Task& task) const {
  return Socket::send(packed(task), task.launch.descriptors);
}

bool Channel::send(const Measurement& measurement) const {
  return Socket::send(packed(measurement), {}, !measurement.running);
}

std::optional<Channel::Delivery> Channel::receive_task() const {
  auto message = receive();
  if (!message) return {};
  Delivery delivery{Json::from_msgpack(message->bytes).get<Task>(),
                    std::move(message->descriptors)};
  std::ranges::transform(delivery.descriptors, delivery.task.launch.descriptors.begin(),
                         &Descriptor::get);
  return delivery;
}

std::optional<Measurement> Channel::receive_measurement() const {
  const auto message = receive();
  if (!message) return {};
  return Json::from_msgpack(message->bytes).get<Measurement>();
}

}  // namespace howbig
