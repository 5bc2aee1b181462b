#include "study/turns.hpp"

#include <fcntl.h>

#include <algorithm>
#include <span>

#include "base/sha256.hpp"
#include "order/named_files.hpp"

namespace howbig {
namespace {

Strings visibly_written(const std::string& script) {
  Strings names = redirected_to(script, false);
  const Strings words = script_words(script);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "-o" || words[i - 1] == "tee") names.push_back(words[i]);
  }
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("/dev/") && !name.starts_with("/dev/shm/");
  });
  return names;
}

struct flock stretch_for(const fs::path& path, int type) {
  const auto start = std::stoll(sha256(path.native()).substr(0, 7), nullptr, 16);
  return {static_cast<short>(type), SEEK_SET, start, 1, 0};
}

// What --prepare has been seen to write lately, or has yet to make.
void add_products(SharedWrites& writes, const Order& order, const Record& record) {
  constexpr std::size_t kLately = 8;
  if (!order.prepare || mentions_scratch(order.cwd)) return;
  const auto latest = std::span(record.probes).last(std::min(kLately, record.probes.size()));
  for (const NamedFile& file : named_files(order, first_bindings(order))) {
    const auto prepared_it = [&](const Probe& probe) { return probe.files.contains(file.key); };
    if (!file.varies && std::ranges::any_of(latest, prepared_it)) {
      writes.files.insert(full_path(file.path));
    }
  }
  for (const std::string& word :
       script_words(join(order.request.command, " ") + " " + order.stdin_file.value_or(""))) {
    const std::string ending = fs::path(word).extension();
    if (ending.size() < 2 || std::isalpha(static_cast<unsigned char>(ending[1])) == 0 ||
        mentions_scratch(word)) {
      continue;
    }
    if (order.mentions_subject(word) || (record.probes.empty() && !is_file(writes.folder / word))) {
      writes.files.insert(full_path(writes.folder / word));
    }
  }
}

}  // namespace

SharedWrites::SharedWrites(const Order& order)
    : folder(full_path(fs::path(order.request.directory) / order.cwd)) {
  const std::string command = join(order.request.command, "\n");
  const std::string prepare = order.prepare.value_or("");
  Strings names = visibly_written(prepare);
  if (order.prepare && !mentions_scratch(prepare) && !mentions_scratch(order.cwd)) {
    anything = names.empty();
    // What both name may be how the one hands its work to the other.
    const Strings arguments = script_words(command + "\n" + order.stdin_file.value_or(""));
    for (const std::string& word : script_words(prepare)) {
      if (word.contains(".") && std::ranges::contains(arguments, word)) names.push_back(word);
    }
  }
  for (const Strings& more : {visibly_written(command), order.output_files}) {
    names.append_range(more);
  }
  for (const std::string& name : names) {
    if (mentions_scratch(name) || name.starts_with('$')) continue;
    if (name.starts_with('/') || !mentions_scratch(order.cwd)) {
      files.insert(full_path(folder / name));
    }
  }
}

std::optional<Descriptor> try_for_turn(const fs::path& lock_file, const Order& order,
                                       const Record& record) {
  SharedWrites writes(order);
  add_products(writes, order, record);
  if (writes.files.empty() && !writes.anything) return Descriptor();
  std::vector stretches{stretch_for(writes.folder, writes.anything ? F_WRLCK : F_RDLCK)};
  for (const fs::path& file : writes.files) stretches.push_back(stretch_for(file, F_WRLCK));

  // All the locks or none, so that no two jobs wait for each other.
  Descriptor file = open_regular(lock_file, O_RDWR | O_CREAT);
  for (struct flock& stretch : stretches) {
    if (file && ::fcntl(file.get(), F_OFD_SETLK, &stretch) == 0) continue;
    if (file && (errno == EAGAIN || errno == EACCES)) return {};
    refuse_errno("cannot lock {}", lock_file.string());
  }
  return file;
}

}  // namespace howbig
