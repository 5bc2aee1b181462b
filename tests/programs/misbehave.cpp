// Does to its supervisor what real programs do. The arguments are steps, run in order, each with
// one value: misbehave touch 100 sleep 0.2. Whatever it is told, it ends within a minute.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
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

// The file that the steps below work on. A failure ends the program, as it would a careful one.
int file = -1;

void insist(bool succeeded) {
  if (!succeeded) ::_exit(1);
}

void open_as(Value path, int flags) {
  file = ::open(path.c_str(), O_RDWR | O_CREAT | flags, 0600);
  insist(file >= 0);
}

void write_to_file(Value amount) {
  const std::string block(1 << 16, 'x');
  for (std::size_t done = 0; done < mebibytes(amount); done += block.size()) {
    insist(::write(file, block.data(), block.size()) > 0);
  }
}

void map_and_fill(Value amount, int flags, int fd) {
  void* start = ::mmap(nullptr, mebibytes(amount), PROT_READ | PROT_WRITE, flags, fd, 0);
  insist(start != MAP_FAILED);
  held = {static_cast<char*>(start), mebibytes(amount)};
  held.fill(1);
}

void share_file(Value amount) {
  insist(::ftruncate(file, static_cast<off_t>(mebibytes(amount))) == 0);
  map_and_fill(amount, MAP_SHARED, file);
}

// It stays attached, but untouched, so that the kernel removes it however the program ends.
void fill_segment(Value amount) {
  const int id = ::shmget(IPC_PRIVATE, mebibytes(amount), 0600);
  insist(id >= 0);
  held = {static_cast<char*>(::shmat(id, nullptr, 0)), mebibytes(amount)};
  ::shmat(id, nullptr, SHM_RDONLY);
  ::shmctl(id, IPC_RMID, nullptr);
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

// Without zombies, wait returns only when no child is left.
void unwaited_children(Value count, bool at_once) {
  for (int i = 0; i < std::stoi(count); ++i) {
    if (in_child()) {
      spin(0.01);
      ::_exit(0);
    }
    if (!at_once) ::wait(nullptr);
  }
  ::wait(nullptr);
}

void want_no_zombies(Value /*unused*/) {
  struct sigaction action{};
  action.sa_flags = SA_NOCLDWAIT;
  ::sigaction(SIGCHLD, &action, nullptr);
}

// As a container does, for this process and all that it starts.
void forbid_perf_events(Value /*unused*/) {
  std::array<sock_filter, 4> rules{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, 0},
                                    {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_perf_event_open},
                                    {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM},
                                    {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
  const sock_fprog filter{rules.size(), rules.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  insist(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

// Children fill a shared mapping piece by piece and end, so that no process has its pages resident.
void scatter(Value amount) {
  auto* start = static_cast<char*>(::mmap(nullptr, mebibytes(amount), PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (std::size_t at = 0; at < mebibytes(amount); at += 1 << 20) {
    if (in_child()) {
      Block{start + at, 1 << 20}.fill(1);
      ::_exit(0);
    }
    ::wait(nullptr);
  }
}

void run_in_real_time(Value priority) {
  const sched_param parameters{std::stoi(priority)};
  insist(::sched_setscheduler(0, SCHED_FIFO, &parameters) == 0);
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

void read_mapped(Value path) {
  const int fd = ::open(path.c_str(), O_RDONLY);
  struct stat status{};
  ::fstat(fd, &status);
  const auto size = static_cast<std::size_t>(status.st_size);
  held = {static_cast<char*>(::mmap(nullptr, size, PROT_READ, MAP_SHARED, fd, 0)), size};
  const volatile char* bytes = held.start;
  for (std::size_t at = 0; at < size; at += 4096) bytes[at];
}

void map_again_and_again(Value path) {
  for (int round = 0; round < 30; ++round) {
    read_mapped(path);
    ::munmap(held.start, held.bytes);
  }
}

void babble(Value amount) {
  const std::string block(1 << 20, '\xFF');
  for (std::size_t left = std::stoul(amount);
       left > 0 && ::write(1, block.data(), block.size()) > 0;) {
    --left;
  }
}

void run_steps(char** words) {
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
      {"abandon",
       [](Value) {
         if (!in_child()) ::_exit(0);
       }},
      {"serial", [](Value count) { unwaited_children(count, false); }},
      {"parallel", [](Value count) { unwaited_children(count, true); }},
      {"no-zombies", want_no_zombies},
      {"real-time", run_in_real_time},
      {"no-perf", forbid_perf_events},
      {"memfd", [](Value) { file = ::memfd_create("held", 0); }},
      {"create", [](Value path) { open_as(path, O_TRUNC); }},
      {"open", [](Value path) { open_as(path, 0); }},
      {"append", [](Value path) { open_as(path, O_APPEND); }},
      {"unlink", [](Value path) { ::unlink(path.c_str()); }},
      {"write", write_to_file},
      {"allocate",
       [](Value amount) {
         insist(::fallocate(file, 0, 0, static_cast<off_t>(mebibytes(amount))) == 0);
       }},
      {"share", share_file},
      {"remap", map_again_and_again},
      {"close", [](Value) { ::close(file); }},
      {"scatter", scatter},
      {"segment", fill_segment},
      {"huge",
       [](Value amount) { map_and_fill(amount, MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1); }},
      {"exit", [](Value code) { ::_exit(std::stoi(code)); }},
      {"shell", [](Value line) { ::execlp("sh", "sh", "-c", line.c_str(), nullptr); }},
      {"babble", babble},
      {"ignore", [](Value signal) { std::signal(std::stoi(signal), SIG_IGN); }},
      {"raise", [](Value signal) { std::raise(std::stoi(signal)); }}};
  for (; words[0] != nullptr && words[1] != nullptr; words += 2) {
    if (std::strcmp(words[0], "behead") == 0) {  // Another thread goes on, and this one ends.
      std::thread(run_steps, words + 2).detach();
      ::syscall(SYS_exit, 0);
    }
    steps.at(words[0])(words[1]);
  }
  ::_exit(0);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  ::alarm(kLifetime);
  run_steps(argv + 1);
}
