// Plays searches on all cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace howbig::replay {

/// work(0), work(1) and so on, in that order whichever thread did each.
template <typename Work>
auto in_parallel(std::size_t count, const Work& work) {
  std::vector<decltype(work(count))> results(count);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) results[i] = work(i);
    });
  }
  for (auto& worker : workers) worker.get();
  return results;
}

}  // namespace howbig::replay
