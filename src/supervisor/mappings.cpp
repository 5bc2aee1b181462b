#include "supervisor/mappings.hpp"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

template <class Number>
Number leading_number(std::string_view text, int base) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// The parts of one file that are mapped.
class Extent {
 public:
  void add(const Mapping& mapping) { parts_.emplace(mapping.offset, mapping.length); }
  /// Each byte once.
  double bytes() const {
    std::uint64_t sum = 0;
    for (std::uint64_t reached = 0; const auto& [offset, length] : parts_) {
      const std::uint64_t from = std::max(reached, offset);
      reached = std::max(reached, offset + length);
      sum += reached - from;
    }
    return static_cast<double>(sum);
  }

 private:
  std::multimap<std::uint64_t, std::uint64_t> parts_;
};

struct Pages {
  double alone = 0;         // Mapped nowhere else.
  double shared = 0;        // The others.
  double proportional = 0;  // All, each divided by the number of its mappings.
  double copies = 0;        // Made by writing to a private mapping.

  void add(std::string_view key, double bytes) {
    if (key.starts_with("Private_")) alone += bytes;
    if (key.starts_with("Shared_")) shared += bytes;
    if (key == "Anonymous") copies += bytes;
    // The kernel leaves hugetlb pages out of Pss.
    if (key == "Pss" || key == "Private_Hugetlb") proportional += bytes;
  }
};

// Memory of no file is listed under FileId{}.
std::map<FileId, Pages> pages_by_file(std::string_view smaps, std::map<FileId, Extent>& extents) {
  std::map<FileId, Pages> files;
  Pages* pages = &files[{}];
  for (const std::string_view line : split(smaps, "\n")) {
    // A mapping starts with its address in lower case, and its figures with a capital.
    if (line.front() < 'A' || line.front() > 'Z') {
      const Mapping mapping = parse_mapping(line);
      if (mapping.file) extents[*mapping.file].add(mapping);
      pages = &files[mapping.file.value_or(FileId{})];
    } else if (line.front() == 'A' || line.front() == 'P' || line.front() == 'S') {
      const std::size_t colon = line.find(':');
      const auto kibibytes = leading_number<std::uint64_t>(trim(line.substr(colon + 1)), 10);
      pages->add(line.substr(0, colon), static_cast<double>(kibibytes) * 1024);
    }
  }
  return files;
}

// Between vfork and exec a child shows all of its parent's memory as its own.
bool borrows_memory(const ProcessUsage& process, const ProcessTree& tree) {
  const auto parent = std::ranges::find(tree, process.parent, &ProcessUsage::pid);
  return parent != tree.end() &&
         ::syscall(SYS_kcmp, process.thread, parent->thread, KCMP_VM, 0, 0) == 0;
}

}  // namespace

Mapping parse_mapping(std::string_view line) {
  const auto words = split(line, " ");
  if (words.size() < 5) return {};
  const auto hex = [](std::string_view text) { return leading_number<std::uint64_t>(text, 16); };
  Mapping mapping{.offset = hex(words[2]),
                  .length = hex(words[0].substr(words[0].find('-') + 1)) - hex(words[0]),
                  .shared = words[1].ends_with('s'),
                  .writable = words[1].contains("w")};
  const auto inode = leading_number<std::uint64_t>(words[4], 10);
  if (words.size() > 5 && words[5].starts_with("/SYSV")) {
    mapping.file = {kSegmentDevice, inode};
  } else if (inode != 0) {
    const std::string_view minor = words[3].substr(words[3].find(':') + 1);
    mapping.file = {
        makedev(leading_number<unsigned>(words[3], 16), leading_number<unsigned>(minor, 16)),
        inode};
  }
  return mapping;
}

bool maps_pages_twice(pid_t thread) {
  constexpr double kNegligible = 1 << 20;
  std::map<FileId, Extent> extents;
  double excess = 0;
  const std::string maps = proc_file(thread, "maps");
  for (const std::string_view line : split(maps, "\n")) {
    const Mapping mapping = parse_mapping(line);
    if (!mapping.file || !mapping.shared) continue;
    extents[*mapping.file].add(mapping);
    excess += static_cast<double>(mapping.length);
  }
  for (const auto& [id, extent] : extents) excess -= extent.bytes();
  return excess > kNegligible;
}

std::optional<double> bytes_counted_once(const ProcessTree& tree, const BytesByFile& holds,
                                         const std::function<bool()>& go_on) {
  double bytes = 0;
  std::map<FileId, Pages> files;
  std::map<FileId, Extent> extents;
  for (const ProcessUsage& process : tree) {
    if (process.resident_bytes == 0 || borrows_memory(process, tree)) continue;
    const auto smaps = read_file(fmt::format("/proc/{}/smaps", process.thread));
    if (!smaps && errno == EACCES) bytes += process.resident_bytes - process.file_bytes;
    for (const auto& [id, pages] : pages_by_file(smaps.value_or(""), extents)) {
      Pages& all = files[id];
      all.alone += pages.alone;
      all.shared = std::max(all.shared, pages.shared);
      all.copies += pages.copies;
      all.proportional += pages.proportional;
    }
    if (!go_on()) return {};
  }
  BytesByFile totals = holds;
  for (const auto& [id, pages] : files) {
    // Proportions are exact, unless strangers map the file too and so take a share of it.
    double resident = std::max(pages.proportional, pages.alone + pages.shared);
    // Shares are read at different moments, and add up to too much while mappings come and go.
    if (id != FileId{}) resident = std::min(resident, extents[id].bytes() + pages.copies);
    totals[id] = std::max(totals[id], resident);
  }
  for (const auto& [id, total] : totals) bytes += total;
  return bytes;
}

}  // namespace howbig
