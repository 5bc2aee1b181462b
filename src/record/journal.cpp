#include "record/journal.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include <ranges>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/process_tree.hpp"
#include "record/codec.hpp"

namespace howbig {
namespace {

// A lock on the open file, which the kernel drops however its holder ends, and which NFS honours.
struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 0, .l_pid = 0};
}

constexpr std::string_view kLineStart = R"({"type":")";
constexpr std::string_view kSetbackStart = R"({"type":"error")";

[[noreturn]] void refuse_irregular(const fs::path& path) {
  refuse(
      "{} is a link, a pipe or a device, and a record holds only plain files and folders; if you "
      "trust it, copy the record with cp -rL",
      path.string());
}

void refuse_links(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (is_link(path)) refuse_irregular(path);
  }
}

// Without one whole line, a file is ours only if it is the start of a first line.
void refuse_foreign_scrap(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  for (const std::string_view type : {"order", "study", "error"}) {
    const std::string start = fmt::format(R"({}{}","format":)", kLineStart, type);
    if (start.starts_with(text.substr(0, start.size()))) return;
  }
  refuse("this is not a journal of howbig's");
}

// A crash can leave the last line unfinished, or finished with a hole of zeros in it.
std::string_view intact(std::string_view whole) {
  std::string_view text = whole.substr(0, whole.rfind('\n') + 1);
  const std::size_t last = text.substr(0, text.size() - 1).rfind('\n') + 1;
  if (text.find('\0', last) != text.npos) text = text.substr(0, last);
  if (text.empty()) refuse_foreign_scrap(whole);
  return text;
}

template <class Use>
auto use_line(std::string_view text, std::string_view line, Use use) {
  const auto place = [&] {
    return Place{.line =
                     static_cast<std::size_t>(1 + std::count(text.begin(), line.begin(), '\n'))};
  };
  try {
    return amending_errors([&] { return use(Json::parse(line)); },
                           [&](UserError& error) { error.place = place(); });
  } catch (const Json::exception&) {
    refuse_at(place(), "it is damaged; restore the file, or remove that line");
  }
}

std::string first_type(std::string_view text) {
  return use_line(text, text.substr(0, text.find('\n')), [](const Json& line) {
    if (!line.contains("format") || !line.contains("type")) {
      refuse("this is not a journal of howbig's");
    }
    if (const int format = line["format"]; format > kFormatVersion) {
      refuse("this journal has format {}, from a newer howbig; upgrade to read it", format);
    }
    return line.at("type").get<std::string>();
  });
}

// Empty if there is no journal.
std::string journal_text(const fs::path& folder) {
  constexpr off_t kMostBytes = 1 << 30;
  const fs::path path = journal_path(folder);
  const Descriptor file = open_regular(path, O_RDONLY);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return {};
  if (!file && errno == ELOOP) refuse_irregular(path);
  if (struct stat status{};
      file && ::fstat(file.get(), &status) == 0 && status.st_size > kMostBytes) {
    refuse("{} is larger than the limit of 1 GiB", path.string());
  }
  auto text = file ? read_all(file.get()) : std::nullopt;
  if (!text) refuse_errno("cannot read {}", path.string());
  return std::move(*text);
}

bool is_start(std::string_view line) { return line.starts_with(R"({"type":"started")"); }

bool is_lone_start(std::string_view line, std::string_view next) {
  return is_start(line) && !line.ends_with("]}") && next.starts_with(R"({"type":"probe")");
}

std::string last_setback(std::string_view text) {
  const std::string_view line = text.substr(text.substr(0, text.size() - 1).rfind('\n') + 1);
  if (!line.starts_with(kSetbackStart)) return {};
  return use_line(text, line,
                  [](const Json& json) { return json.at("message").get<std::string>(); });
}

}  // namespace

fs::path journal_path(const fs::path& folder) { return folder / "journal.jsonl"; }

Journal::Journal(const fs::path& folder, IfUnwritten unwritten) : path_(journal_path(folder)) {
  for (fs::path path = path_;
       unwritten == IfUnwritten::remove && !path.empty() && ::access(path.c_str(), F_OK) != 0;
       path = path.parent_path()) {
    provisional_.push_back(path);
  }
  make_folder(folder);
  refuse_links({folder / "output", folder / "scratch", folder / "jobs", folder / "slurm"});
  refuse_links(list_folder(folder / "slurm"));
  file_ = open_regular(path_, O_RDWR | O_CREAT | O_APPEND);
  if (!file_ && errno == ELOOP) refuse_irregular(path_);
  if (!file_) refuse_errno("cannot write {}", path_.string());
  // A writer that was just killed may take a moment to let go.
  for (int attempt = 0;; ++attempt) {
    struct flock lock = whole_file();
    if (::fcntl(file_.get(), F_OFD_SETLK, &lock) == 0) break;
    if (errno != EAGAIN && errno != EACCES) refuse_errno("cannot lock {}", path_.string());
    if (attempt == 10) {
      refuse("another howbig is writing to {0}; see howbig status {0}, or choose another --out",
             folder.string());
    }
    wait_for({}, 0.01);
  }
  if (struct stat status{}; ::fstat(file_.get(), &status) == 0 && status.st_nlink == 0) {
    refuse("{} was removed just as it was opened; try again", path_.string());
  }
}

Journal::~Journal() {
  if (provisional_.empty() || ::lseek(file_.get(), 0, SEEK_END) != 0) return;
  std::error_code not_empty;
  for (const fs::path& path : provisional_) fs::remove(path, not_empty);
}

void Journal::write(const Json& entry) {
  std::string line = dump(entry);
  const bool first = !length_;
  if (first) {
    const auto text = read_all(file_.get());
    if (!text) refuse_errno("cannot read {}", path_.string());
    length_ = intact(*text).size();
  }
  const auto cut_back = [&] { return ::ftruncate(file_.get(), static_cast<off_t>(*length_)) == 0; };
  line += '\n';
  if ((first && !cut_back()) || !write_all(file_.get(), line) || ::fdatasync(file_.get()) != 0) {
    const std::string cause = std::strerror(errno);
    cut_back();
    refuse("cannot write {}: {}; what it holds is intact, and can be resumed", path_.string(),
           cause);
  }
  if (*length_ == 0) {  // The names must last as well as the bytes.
    for (const char* up : {"..", "../.."}) {
      ::fsync(open_file(full_path(path_ / up), O_RDONLY).get());
    }
  }
  *length_ += line.size();
}

bool is_being_written(const fs::path& folder) {
  struct flock lock = whole_file();
  return ::fcntl(open_regular(journal_path(folder), O_RDONLY).get(), F_OFD_GETLK, &lock) == 0 &&
         lock.l_type != F_UNLCK;
}

// The kernel does not say who has a lock of this kind, only which descriptor.
std::optional<pid_t> writer_of(const fs::path& folder) {
  if (!is_being_written(folder)) return {};
  const fs::path journal = fs::canonical(journal_path(folder));
  for (const pid_t pid : all_processes()) {
    for (const fs::path& descriptor : list_folder(fmt::format("/proc/{}/fd", pid))) {
      std::error_code gone;
      if (fs::read_symlink(descriptor, gone) == journal &&
          field(proc_file(pid, "fdinfo/" + descriptor.filename().native()), "lock")) {
        return pid;
      }
    }
  }
  return {};
}

std::optional<Record> parse_record(std::string_view text, Depth depth) {
  text = intact(text);
  if (text.empty()) return {};
  if (const std::string type = first_type(text); type != "order" && type != "error") {
    refuse("this is a study, not one search; its searches are under jobs/");
  }
  auto lines = split(text, "\n");
  std::erase_if(lines, [](std::string_view line) { return line.starts_with(kSetbackStart); });
  if (lines.empty()) return {};
  Record record;
  const auto take = [&](std::string_view line) {
    use_line(text, line, [&](const Json& json) { decode_into(record, json); });
  };
  take(lines.front());
  if (const auto start = std::ranges::find_if(std::views::reverse(lines), is_start);
      start != lines.rend()) {
    Record alone;
    use_line(text, *start, [&](const Json& json) { decode_into(alone, json); });
    record.last_start = alone.started;
  }
  if (depth == Depth::ends) {  // Nothing that stands before an amendment still holds.
    const auto amended = std::find_if(lines.rbegin(), lines.rend() - 1, [](std::string_view line) {
      return line.starts_with(R"({"type":"amendment")");
    });
    if (amended != lines.rend() - 1) take(*amended);
    lines.erase(lines.begin(), amended.base() - 1);
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (depth == Depth::ends) {
      take(lines[lines.size() - i]);
      if (record.started || record.result) break;
    } else if (i + 2 < lines.size() && is_lone_start(lines[i], lines[i + 1])) {
      record.result.reset();  // Its probe says it all, and such lines are half of the file.
      record.in_flight.clear();
    } else if (!trim(lines[i]).empty()) {
      take(lines[i]);
    }
  }
  return record;
}

JobJournal read_job(const fs::path& folder, Depth depth) {
  const std::string text = journal_text(folder);
  JobJournal job = at_place({journal_path(folder)}, [&] {
    return JobJournal{parse_record(text, depth), last_setback(intact(text))};
  });
  if (job.record) job.record->folder = folder;
  return job;
}

std::optional<Record> read_record(const fs::path& folder, Depth depth) {
  return read_job(folder, depth).record;
}

Record require_record(const fs::path& folder) {
  auto record = read_record(folder);
  if (!record && is_being_written(folder)) {
    refuse("{} has nothing yet, as its search is starting or waits for a node", folder.string());
  }
  if (!record) {
    refuse("there is no record in {}; name a folder that --out was given", folder.string());
  }
  return std::move(*record);
}

std::optional<StudyPlan> read_study(const fs::path& folder) {
  const std::string whole = journal_text(folder);
  auto plan = at_place({journal_path(folder)}, [&]() -> std::optional<StudyPlan> {
    const std::string_view text = intact(whole);
    if (text.empty() || first_type(text) != "study") return {};
    return use_line(text, split(text, "\n").back(), decode_study);
  });
  if (plan) {
    refuse_links({folder / "jobs"});
    refuse_links(list_folder(folder / "jobs"));
  }
  return plan;
}

}  // namespace howbig
