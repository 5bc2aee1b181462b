#include "app/company.hpp"

#include <algorithm>

#include "study/turns.hpp"

namespace howbig {
namespace {

bool is_named_after(const std::string& file, Size n) {
  const std::string digits = std::to_string(n);
  const auto is_digit = [&](std::size_t at) {
    return at < file.size() && file[at] >= '0' && file[at] <= '9';
  };
  for (std::size_t at = 0; (at = file.find(digits, at)) != std::string::npos; ++at) {
    const std::size_t before = at == 0 ? std::string::npos : file.find_last_not_of('0', at - 1);
    if (!is_digit(before) && !is_digit(at + digits.size())) return true;
  }
  return false;
}

// Names that differ only in a time, a process id or a rounded size are alike in this.
std::string without_digits(std::string file) {
  std::erase_if(file, [](char c) { return c >= '0' && c <= '9'; });
  return file;
}

bool begin_alike(const fs::path& file, const fs::path& other) {
  const auto beginning = [](const fs::path& path) {
    return path.parent_path() / path.filename().native().substr(0, 3);
  };
  return beginning(file) == beginning(other);
}

std::string file_in(const std::string& key) {
  return key.starts_with(fact::kFile) ? key.substr(fact::kFile.size()) : key;
}

}  // namespace

Company::Company(const Order& order, const Record& record) {
  for (const fs::path& file : SharedWrites(order).files) {
    writes_ = true;
    // A file that --prepare and the command both name may be one that neither writes.
    if (!order.mentions_subject(file.native()) &&
        !file.native().starts_with(order.request.directory)) {
      shared_ = file;
    }
  }
  for (const Probe& probe : record.probes) learn(probe);
}

void Company::observe(Probe& probe, const std::set<Size>& beside) {
  if (probe.wrote && !beside.empty()) {
    const Strings files = *std::exchange(probe.wrote, {});
    for (const std::string& file : files) {
      writes_ = true;
      if (!has_one_writer(file, probe.n, beside)) probe.contested = file;
    }
  }
  learn(probe);
}

bool Company::has_one_writer(const std::string& file, Size n, const std::set<Size>& beside) const {
  const auto is_like = [&](const std::string& other) {
    return without_digits(other) == without_digits(file);
  };
  if (std::ranges::any_of(contested_, is_like)) return false;
  if (is_named_after(file, n)) return !beside.contains(n);
  if (std::ranges::any_of(beside, [&](Size other) { return is_named_after(file, other); })) {
    return true;
  }
  // mkstemp's names begin alike, and go on with new letters. In /dev/shm, libraries use digits too.
  int made_up = 0;
  for (const auto& [known, writer] : writers_) {
    if (known == file || (is_like(known) && !file.starts_with("/dev/shm/"))) return false;
    if (!is_named_after(known, writer) && begin_alike(file, known)) ++made_up;
  }
  return made_up > 1;
}

void Company::learn(const Probe& probe) {
  if (!probe.contested.empty()) contested_.insert(probe.contested);
  if (!probe.wrote) {
    if (!is_in_doubt() && !probe.changed_files.empty()) {
      shared_ = file_in(probe.changed_files.front());
    }
    if (probe.outcome == Outcome::ok) unwatched_.insert(probe.n);
    return;
  }
  if (probe.counts()) unwatched_.erase(probe.n);
  // What a target leaves when it fails, such as a core, it does not read.
  if (probe.outcome != Outcome::ok) return;
  Strings files = *probe.wrote;
  std::ranges::transform(probe.changed_files, std::back_inserter(files), file_in);
  for (const std::string& file : files) {
    writes_ = true;
    const Size first = writers_.emplace(file, probe.n).first->second;
    if (first != probe.n || (contested_.contains(file) && !is_named_after(file, probe.n))) {
      shared_ = file;
    }
  }
  watched_.insert(probe.n);
}

std::optional<Size> Company::size_to_watch() const {
  if (!is_in_doubt() || unwatched_.empty()) return {};
  return *unwatched_.begin();
}

}  // namespace howbig
