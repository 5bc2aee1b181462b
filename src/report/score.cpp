#include "report/score.hpp"

namespace howbig {

const char* limited_time(const Amounts& budget) {
  return budget.contains(resource::kCpu) && !budget.contains(resource::kTime) ? resource::kCpu
                                                                              : resource::kTime;
}

Score score_of(const FileRuns& files, const Amounts& budget) {
  const char* time = limited_time(budget);
  Score score{static_cast<int>(files.size())};
  double seconds = 0;
  for (const auto& [file, instance] : files) {
    score.solved += instance.fit == Fit::fits ? 1 : 0;
    score.over += instance.fit == Fit::over ? 1 : 0;
    score.failed += instance.fit == Fit::failed ? 1 : 0;
    score.not_run += instance.fit ? 0 : 1;
    seconds += instance.median_of(time).value_or(0);
  }
  if (budget.contains(time) && score.not_run == 0 && score.files > 0) {
    score.par2 = (seconds + 2 * budget.at(time) * (score.files - score.solved)) / score.files;
  }
  return score;
}

}  // namespace howbig
