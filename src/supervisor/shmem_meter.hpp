// The memory that a tree holds in files, mapped or not: what it has written since its launch to
// memfds, System V segments and files on a tmpfs, for as long as they exist.
#pragma once

#include <map>
#include <set>

#include "supervisor/effort.hpp"
#include "supervisor/protocol.hpp"
#include "supervisor/ration.hpp"
#include "supervisor/shmem_census.hpp"
#include "supervisor/tripwire.hpp"

namespace howbig {

class ShmemMeter {
 public:
  /// If it `may_pin`, it keeps the tree's files open itself, so as to see the size at which they
  /// were dropped.
  ShmemMeter(ShmemScope scope, bool may_pin);

  /// Called before the target starts.
  void note_what_exists();
  void scan(const ProcessTree& tree);
  const BytesByFile& held() const { return held_; }
  double bytes() const { return bytes_; }
  /// Those of files that the tree was never seen to hold, in this scan or the one before.
  double inferred_bytes() const { return std::max(inferred_bytes_, inferred_before_); }
  /// Those that nothing has written to since the previous scan, even through a mapping.
  double steady_bytes() const { return steady_bytes_; }
  /// What the previous scan found, with all that the files gained which have gone since.
  double bytes_before_drops() const { return bytes_before_drops_; }

 private:
  struct File {
    Sighting now;
    double at_launch = 0;
    double length_at_launch = 0;
    double judged_bytes = 0;  // As it was when the author of a change was last decided.
    double judged_modified_at = 0;
    double added = 0;          // By the tree.
    bool written = false;      // By the tree.
    bool overwritten = false;  // It was changed while it had not grown.
    bool rewritable = false;   // The tree was seen with it open to write, and not just to append.
    bool emptied = false;      // Since the launch; its old pages may still be on their way out.
    bool prepared = false;
    bool listed = false;   // It is where a search finds it, and so was absent if it is new.
    bool foreign = false;  // A stranger was caught with it.
    int seen_in = 0;       // Scans are numbered from 1.
    int changed_in = 0;
    int trees_until = 0;  // The last scan for which any change is certainly the tree's.
    int doubts = 0;
    std::string name;
    Descriptor pin;
    std::optional<Tripwire> tripwire;

    bool changed() const;
    double effort() const;
    bool keeps_the_old() const;
    void decide(bool by_tree);
    void take_as_new();
  };

  File& see(const Sighting& sighting, bool is_new);
  void set_tripwires();
  void search_folders();
  void search_segments();
  void search_descriptors(const ProcessTree& tree);
  void search_mappings(const ProcessTree& tree);
  void claim(File& file) const;
  void pin(File& file);
  void follow_the_missing();
  bool within_effort(const File& file) const;
  void find_strangers();
  void find_authors();
  void add_up();

  ShmemScope scope_;
  bool may_pin_;
  double launched_at_ = now(CLOCK_REALTIME_COARSE);
  ShmemCensus census_;
  Effort effort_;
  Ration strangers_;
  std::set<pid_t> members_;  // Past ones too.
  std::map<FileId, File> files_;
  int scan_ = 0;
  int pins_ = 0;

  BytesByFile held_;
  double bytes_ = 0;
  double inferred_bytes_ = 0;
  double inferred_before_ = 0;
  double steady_bytes_ = 0;
  double bytes_before_drops_ = 0;
  double dropped_bytes_ = 0;
};

}  // namespace howbig
