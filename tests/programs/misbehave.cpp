// Does to its supervisor what real programs do. The arguments are steps, run in order, each with
// one value: misbehave touch 100 sleep 0.2. Whatever it is told, it ends within a minute.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

using Value = const std::string&;
constexpr unsigned kLifetime = 60;

std::size_t mebibytes(Value text) { return std::stoul(text) << 20; }

char* reserve(std::size_t bytes) {
  return static_cast<char*>(::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

struct Block {
  char* start = nullptr;
  std::size_t bytes = 0;
  void fill(char value) const { std::memset(start, value, bytes); }
} held;

void touch(Value amount) {
  held = {reserve(mebibytes(amount)), mebibytes(amount)};
  held.fill(1);
}

void spin(double seconds) {
  timespec used{};
  while (static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9 < seconds) {
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
}

bool in_child() {
  const bool child = ::fork() == 0;
  if (child) ::alarm(kLifetime);
  return child;
}

// The children go on with the remaining steps, while the parent waits for them and ends.
void workers(Value count) {
  for (int i = 0; i < std::stoi(count); ++i) {
    if (in_child()) return;
  }
  while (::wait(nullptr) > 0) {
  }
  ::_exit(0);
}

void short_children(Value count) {
  for (int i = 0; i < std::stoi(count); ++i) {
    if (in_child()) {
      spin(0.002);
      ::_exit(0);
    }
    ::wait(nullptr);
  }
}

void busy_threads(Value seconds) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) threads.emplace_back(spin, std::stod(seconds));
}

// The grandchild goes on with the remaining steps, in a session of its own.
void daemonise(Value /*unused*/) {
  if (in_child()) {
    ::setsid();
    if (in_child()) return;
  } else {
    ::wait(nullptr);
  }
  ::_exit(0);
}

void read_mapped(Value file) {
  const int fd = ::open(file.c_str(), O_RDONLY);
  struct stat status {};
  ::fstat(fd, &status);
  const auto size = static_cast<std::size_t>(status.st_size);
  const volatile char* bytes =
      static_cast<char*>(::mmap(nullptr, size, PROT_READ, MAP_SHARED, fd, 0));
  for (std::size_t at = 0; at < size; at += 4096) bytes[at];
}

void babble(Value amount) {
  const std::string block(1 << 20, '\xFF');
  for (std::size_t left = std::stoul(amount);
       left > 0 && ::write(1, block.data(), block.size()) > 0;) {
    --left;
  }
}

}  // namespace

int main(int argc, char** argv) {
  ::alarm(kLifetime);
  const std::map<std::string, std::function<void(Value)>> steps{
      {"touch", touch},
      {"rewrite", [](Value) { held.fill(2); }},
      {"free", [](Value) { ::munmap(held.start, held.bytes); }},
      {"reserve", [](Value amount) { reserve(mebibytes(amount)); }},
      {"map", read_mapped},
      {"sleep",
       [](Value seconds) {
         std::this_thread::sleep_for(std::chrono::duration<double>(std::stod(seconds)));
       }},
      {"spin", [](Value seconds) { spin(std::stod(seconds)); }},
      {"threads", busy_threads},
      {"workers", workers},
      {"children", short_children},
      {"daemonise", daemonise},
      {"babble", babble},
      {"ignore", [](Value signal) { std::signal(std::stoi(signal), SIG_IGN); }},
      {"raise", [](Value signal) { std::raise(std::stoi(signal)); }}};
  for (int i = 1; i + 1 < argc; i += 2) steps.at(argv[i])(argv[i + 1]);
}
