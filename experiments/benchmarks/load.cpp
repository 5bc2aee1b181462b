// The loads of the supervision benchmark.
//   load grow FILE    takes memory flat out, up to 2 GiB, keeping the MiB so far in FILE
//   load tick FILE    spins for up to 10 s, keeping the seconds so far in FILE
//   load hold MIB S   touches that much memory, and sleeps
//   load print MIB    prints that much text, like a solver's log
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t kMebibyte = 1 << 20;
using Seconds = std::chrono::duration<double>;

// A value that outlives the process, however it is killed.
volatile double& lasting_value(const std::string& file) {
  const int fd = ::open(file.c_str(), O_RDWR | O_CREAT, 0600);
  if (::ftruncate(fd, sizeof(double)) != 0) ::_exit(1);
  return *static_cast<double*>(::mmap(nullptr, sizeof(double), PROT_WRITE, MAP_SHARED, fd, 0));
}

void touch(std::size_t bytes) {
  std::memset(::mmap(nullptr, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, bytes);
}

int print(std::size_t mebibytes) {
  std::string block;
  for (std::size_t i = 0; block.size() < kMebibyte; ++i) {
    block +=
        "c restart " + std::to_string(i * 7919) + ": conflicts rising, clause database reduced\n";
  }
  for (std::size_t i = 0; i < mebibytes; ++i) {
    if (::write(STDOUT_FILENO, block.data(), kMebibyte) < 0) return 1;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2) return 2;
  if (words[0] == "print") return print(std::stoul(words[1]));
  if (words[0] == "hold" && words.size() > 2) {
    touch(std::stoul(words[1]) * kMebibyte);
    std::this_thread::sleep_for(Seconds(std::stod(words[2])));
    return 0;
  }
  volatile double& value = lasting_value(words[1]);
  value = 0;
  while (words[0] == "grow" && value < 2048) {
    touch(kMebibyte);
    value = value + 1;
  }
  while (words[0] == "tick" && value < 10) {
    value = Seconds(std::chrono::steady_clock::now() - start).count();
  }
  return 0;
}
