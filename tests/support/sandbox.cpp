#include "support/sandbox.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include "base/clock.hpp"
#include "base/error.hpp"

namespace howbig::test {

std::string built(const std::string& path) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / path;
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "howbig-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) refuse_errno("cannot create {}", name);
  folder_ = fs::canonical(name);
}

Sandbox::~Sandbox() {
  for (const pid_t pid : survivors()) ::kill(pid, SIGKILL);
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Sandbox::read(const std::string& name) const {
  return read_file(*this / name).value_or("");
}

void Sandbox::write(const std::string& name, std::string_view text) const {
  make_folder((*this / name).parent_path());
  write_file(*this / name, text);
}

void Sandbox::script(const std::string& name, const std::string& body) const {
  write(name, "#!/bin/sh\n" + body + "\n");
  fs::permissions(*this / name, fs::perms::owner_all);
}

pid_t Sandbox::start(const std::string& line) const {
  const Descriptor out = open_file(*this / ".out", O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor err = open_file(*this / ".err", O_WRONLY | O_CREAT | O_TRUNC);
  return spawn({.command = {"bash", "-c", line},
                .directory = folder_,
                .environment = {{"PATH", fmt::format("{}:{}:/usr/bin:/bin:{}", built(""),
                                                     built("tests"), std::getenv("PATH"))},
                                {"HOME", folder_},
                                {"XDG_CONFIG_HOME", folder_ / ".config"},
                                {"HOWBIG_SANDBOX", folder_},
                                {"ASAN_OPTIONS", "verify_asan_link_order=0"}},
                .descriptors = {-1, out.get(), err.get()}});
}

int Sandbox::finish(pid_t pid) {
  int status = 0;
  ::waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Reply Sandbox::run(const std::string& line) const {
  Reply reply{finish(start(line)), read(".out"), read(".err")};
  UNSCOPED_INFO("$ " << line << "\n" << reply.out.substr(0, 2000) << reply.err.substr(0, 4000));
  return reply;
}

Probe Sandbox::probe(const std::string& options, const std::string& command) {
  const std::string name = fmt::format("p{}", ++probes_);
  run(fmt::format("howbig run --max 1 --env N={{n}} --out {} {} -- {}", name, options, command));
  const std::vector<Probe> probes = record(name).probes;
  return probes.at(probes.at(0).rule == Rule::changed ? 1
                                                      : 0);  // A file that it rewrites costs a run.
}

std::vector<pid_t> Sandbox::survivors() const {
  std::vector<pid_t> found;
  for (const fs::path& entry : list_folder("/proc")) {
    const auto pid = to_integer(entry.filename().native());
    if (pid &&
        read_file(entry / "environ").value_or("").contains("HOWBIG_SANDBOX=" + folder_.string())) {
      found.push_back(static_cast<pid_t>(*pid));
    }
  }
  return found;
}

bool eventually(const std::function<bool()>& condition) {
  for (const double deadline = now() + 20; now() < deadline; wait_for({}, 0.005)) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace howbig::test
