#include "probe/error_lines.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "order/pattern.hpp"

namespace howbig {
namespace {

// Enough for a time stamp, a place in the source and a label.
constexpr std::size_t kNearby = 400;
// As in "the JavaScript heap out of memory". More than that is prose.
constexpr std::size_t kLongestSubject = 4;
// Fortran starts each line with a blank. Help and quoted source are indented further.
constexpr std::size_t kLeastIndent = 2;
// The cause of an error may be indented this far; wrapped help goes further still.
constexpr std::size_t kCauseIndent = 4;

struct Surroundings {
  std::string_view before;
  std::string_view after;
  std::string_view clause;  ///< What of `before` follows the last label or sentence.
};

Surroundings surroundings_of(const Mention& mention) {
  const auto start = static_cast<std::size_t>(mention.words.data() - mention.line.data());
  const std::size_t reach = std::min(start, kNearby);
  const std::string_view before = mention.line.substr(start - reach, reach);
  std::size_t clause = before.find_last_of(":;!]|") + 1;
  for (const std::string_view stop : {". ", " - "}) {
    if (const std::size_t at = before.rfind(stop); at != before.npos) {
      clause = std::max(clause, at + stop.size());
    }
  }
  return {before, mention.line.substr(start + mention.words.size(), kNearby),
          before.substr(clause)};
}

bool is_talk(const Surroundings& around) {
  static const Pattern kHelpOrChatter(
      R"(^\s*(\[?--?\w[\w-]*[ =,\[\t]|\d+\s+([-=]\s+)?$|(?i:usage\b|(exit|return) (code|status|value))))"
      R"(|(?i:\b(note|hint|tip|info|debug)\s*[:\]])|\b(INFO|DEBUG)\b|^I\d{4} |: I \S+:\d+\])");
  static const Pattern kWarning(R"((?i:warn(ing)?\b)|^W\d{4} |: W \S+:\d+\])");
  static const Pattern kInFlagOrPath(R"((^|[\s'"\[(])-[-\w]\S*$|/$)");
  static const Pattern kInSetting(R"((?i)(\b|_)on([._-]\w+)?['"]?\s*[:=][\s'"\[]*$)");
  static const Pattern kSupposing(
      R"((?i)\b(if|when(ever)?|unless|may|might|would|should|avoid\w*|prevent\w*)"
      R"(|runs|handles?|except|catch(es)?|raises?|throws?|never|without|instead)\s)"
      R"(|\b(can|could|will)\s([^n]|$)|\b(on|no|not|case of|for|upon)\s+(an? )?['"]?$)");
  static const Pattern kComplaint(R"((?i)^\s*(error|failed|failure) wh(en|ile) )");
  static const Pattern kTopic(
      R"((?i)^(\.\w|[/=?]|['"]?\s*[:=]\s*(0|no|none|false)\s*($|,))"
      R"(|['"]?[ -](errors|conditions|situations?|events|issues|problems|handl|killer|check|is |are )))");
  static const Pattern kOvercome(
      "(?i)retrying|will retry|falling back|continuing|recovered|not a failure"
      "|[,;] (using [a-z]|switching|spilling|evicting|trying again)");
  return kHelpOrChatter.matches(around.before) || kWarning.matches(around.before) ||
         kInSetting.matches(around.before) ||
         (kSupposing.matches(around.clause) && !kComplaint.matches(around.clause)) ||
         kInFlagOrPath.matches(around.before) || kTopic.matches(around.after) ||
         kOvercome.matches(around.after) || kOvercome.matches(around.before);
}

bool lays_blame(std::string_view text) {
  static const Pattern kBlame(
      R"((?i)(error|exception)\b|fatal|fail(ed|ure)|abort(ed|ing)|panic|severe|what\(\)|exhausted)"
      R"(|cannot|could not|unable|caught)");
  return kBlame.matches(text);
}

// An error is "label: message", or a short statement at the margin.
bool has_shape_of_error(const Mention& mention, const Surroundings& around) {
  static const Pattern kProgramLabel(R"(^[^\s\d]\S*: )");
  const bool blames = lays_blame(around.before);
  if (blames && around.before.contains(":")) return true;
  if (mention.after_usage && !mention.is_name) {
    return kProgramLabel.matches(around.before) && trim(around.clause).empty();
  }
  const std::size_t indent = mention.line.find_first_not_of(" \t");
  const bool indented = indent >= kLeastIndent || mention.line.starts_with('\t');
  // A traceback quotes source code.
  if (mention.is_name) return !indented || !mention.after_traceback || trim(around.clause).empty();
  if (indented) return indent <= kCauseIndent && trim(around.before).empty();
  return blames || around.clause.ends_with("ran ") || around.clause.ends_with("has run ") ||
         split(around.clause, " \t").size() <= kLongestSubject;
}

bool is_last_word(const Mention& mention, const Surroundings& around) {
  static const Pattern kOfRuntime(
      R"(^(\S+: |PHP |\W+)?(?i:fatal error|unhandled exception)\b|^terminate called |^RangeError: )"
      R"(|^  what\(\): )"
      R"(|^(\d+: )?forrtl: severe|^In file '.*', around line \d+: |^Operating system error: )");
  // Python's, perhaps after a rank. A message alone in this form may be a handler's own.
  static const Pattern kRaised(R"(^(\[\w+\]: ?)?[\w.]+Error(: |$))");
  static const Pattern kWholeLine("^(MemoryError|Out of memory[.!])$");  // Python, .NET and Perl.
  return kOfRuntime.matches(around.before) || kWholeLine.matches(mention.line) ||
         (mention.after_traceback && kRaised.matches(mention.line));
}

// A log may end anywhere, so a run that claims success is overruled only by the plainest errors.
bool is_parting_error(const Mention& mention, const Surroundings& around) {
  static const Pattern kGoesOn(R"((?i)^[^.(]*[,;] |\b(ok|pass(ed)?|handled|ignored|skipped)\b)");
  static const Pattern kStops(
      R"((?i)\b(abort|exit|quit|terminat|stopping|giving up|cannot|request))");
  static const Pattern kLabels(R"(^(\S+: +)*(c |(?i:ran|virtual|cuda|gpu|hip) )?$)");
  if (kGoesOn.matches(around.after) && !kStops.matches(around.after)) return false;
  if (lays_blame(around.before)) return true;
  // After a neutral label, a class's name is a value. C++'s is also its message.
  if (mention.is_name && !mention.words.starts_with("std::")) return around.before.empty();
  return kLabels.matches(around.before);
}

}  // namespace

Gravity gravity_of(const Mention& mention) {
  // XLA logs an error each time that it asks a device for less.
  static const Pattern kSetback(R"(\.cc:\d+\] .*from device)");
  const Surroundings around = surroundings_of(mention);
  if (is_talk(around) || !has_shape_of_error(mention, around)) return Gravity::talk;
  if (is_last_word(mention, around)) return Gravity::fatal;
  if (kSetback.matches(mention.line)) return Gravity::setback;
  return mention.ends_stream && is_parting_error(mention, around) ? Gravity::fatal : Gravity::error;
}

}  // namespace howbig
