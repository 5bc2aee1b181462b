// One run of a study that is being written, which leaves no record.
#pragma once

#include "app/background.hpp"
#include "app/status.hpp"
#include "base/folders.hpp"

namespace howbig {

/// With the first of any varied values or files. Throws UserError if the pair runs nothing.
Cell single_run(const StudyPlan& plan, const std::string& tool, const std::string& model, Size n);

class Tryout {
 public:
  /// Starts it. Throws UserError.
  Tryout(const StudyPlan& plan, Cell run, Background& background);
  ~Tryout() { background_.terminate(folder_.path()); }
  Tryout(const Tryout&) = delete;
  Tryout& operator=(const Tryout&) = delete;

  /// Tells it from any other.
  std::string id() const { return folder_.path().filename(); }
  /// Nothing while it runs. Throws UserError if it could not.
  std::optional<ProbeInFull> outcome() const;

 private:
  Cell cell_;
  OwnedFolder folder_;
  Background& background_;
};

}  // namespace howbig
