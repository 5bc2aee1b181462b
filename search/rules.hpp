// The planner's special rules. Each can be switched off (Tuning::switched_off), and
// `scripts/replay ablate` measures what is lost without it.
#pragma once

#include <array>
#include <string_view>

namespace howbig::planner {

enum class Rule {
  pass_outweighs,
  collapse,
  stop_at_wrap,
  check_wrap,
  detour,
  repeat_failure,
  repeat_cheap_pass,
  repeat_surprise,
  held_up,
  passed_in_hints,
  kept_busy,
  overran_in_hints,
  longest_jump,
  lengthen_stride,
  bisect_in_turn,
  bisect_fine,
  read_overrun,
  forget,
  late_exponential,
  cliff,
  hidden_exponential,
  sharp_cliff,
  discount_errors,
  wary_after_overrun,
  refund_overrun,
  least_progress,
  ladder,
  free_rung,
  skip_ladder,
  flat_stride,
  bisect_cap,
  above_guess,
  measure_slope,
  below_guess,
  other_end,
};

/// Only a rule that serves cost may be removed because searches are cheaper without it.
enum class Serves {
  truth,   ///< It decides what a verdict may rest on.
  safety,  ///< It bounds how large a size, or how long a search, can get.
  cost,
};

struct RuleEntry {
  Rule rule;
  std::string_view name;
  Serves serves;
  std::string_view why;
};

inline constexpr auto kRules = std::to_array<RuleEntry>({
    {Rule::pass_outweighs, "pass_outweighs", Serves::truth,
     "With one run a size, a pass outweighs any overruns: a machine can be slow by accident, but "
     "never fast."},
    {Rule::collapse, "collapse", Serves::truth,
     "A size that passes too cheaply to have done the work counts as failed. A target whose size "
     "wraps round does less and exits happily."},
    {Rule::stop_at_wrap, "stop_at_wrap", Serves::truth,
     "The search runs 2^32 on its way past. A size that wraps round in 32 bits is 0 there, so "
     "its collapse cannot be mistaken for growth."},
    {Rule::check_wrap, "check_wrap", Serves::truth,
     "A guess can leap over 2^32. Before a verdict rests on a size up there, the sizes that would "
     "have shown a wrap are run after all."},
    {Rule::detour, "detour", Serves::truth,
     "A failure may be peculiar to its size, and the smallest sizes may be invalid, so other "
     "sizes are tried before the target is called broken."},
    {Rule::repeat_failure, "repeat_failure", Serves::truth,
     "A crash or collapse that would end the search is run again, since nothing foresees one."},
    {Rule::repeat_cheap_pass, "repeat_cheap_pass", Serves::truth,
     "A pass that used next to nothing, right below an overrun, may have exited early. It is run "
     "again, and two overruns after it outweigh it."},
    {Rule::repeat_surprise, "repeat_surprise", Serves::truth,
     "An overrun that would end the search is run again unless it was foreseen. Only then: at a "
     "real cliff every overrun is a surprise, and repeating each would double the cost."},
    {Rule::held_up, "held_up", Serves::truth,
     "A timeout that got clearly less of the CPU than the last pass is never foreseen: something "
     "else had the machine."},
    {Rule::passed_in_hints, "passed_in_hints", Serves::truth,
     "Nor is an overrun at a size that fitted in an earlier search."},
    {Rule::kept_busy, "kept_busy", Serves::truth,
     "A long timeout that kept a CPU busy throughout is believed. It was no stall, and is the "
     "dearest kind of run to repeat."},
    {Rule::overran_in_hints, "overran_in_hints", Serves::truth,
     "So is an overrun that an earlier search saw too, once the size below has run as it did "
     "then."},
    {Rule::longest_jump, "longest_jump", Serves::safety,
     "No size is far above the largest that has fitted, whatever the trend says. A wild size can "
     "harm the machine before any limit stops it."},
    {Rule::lengthen_stride, "lengthen_stride", Serves::safety,
     "A trend that keeps missing on one side would creep. Each stride is then at least double "
     "the one before, up to what bisection would take."},
    {Rule::bisect_in_turn, "bisect_in_turn", Serves::safety,
     "After many overruns every other probe bisects, so a misleading trend can at most double "
     "the length of the rest."},
    {Rule::bisect_fine, "bisect_fine", Serves::safety,
     "A bracket too narrow for positions, which are doubles, is bisected in whole numbers."},
    {Rule::read_overrun, "read_overrun", Serves::cost,
     "An overrun that ran to its end measured the curve beyond the bound, and joins the "
     "readings."},
    {Rule::forget, "forget", Serves::cost,
     "Cheap readings say less about which explanation holds than dear ones do: small sizes live "
     "in caches, and follow laws of their own."},
    {Rule::late_exponential, "late_exponential", Serves::cost,
     "An exponential that has not shown itself by a large size is unlikely, and fearing it would "
     "have the search creep."},
    {Rule::cliff, "cliff", Serves::cost,
     "The bound may be a cliff that no trend foresees. When overruns contradict the trends this "
     "chance is all that is left, and being nearly flat it turns the search into a bisection."},
    {Rule::hidden_exponential, "hidden_exponential", Serves::cost,
     "At small sizes that chance is greater, as an exponential may still be hiding behind a "
     "gentler term."},
    {Rule::sharp_cliff, "sharp_cliff", Serves::cost,
     "An overrun far before the trend reaches the limit is a cliff, and noise does not move a "
     "cliff."},
    {Rule::discount_errors, "discount_errors", Serves::cost,
     "The lookahead cannot see the probes after the next, and so overrates what doubt costs. It "
     "plans with the trends' errors scaled down."},
    {Rule::wary_after_overrun, "wary_after_overrun", Serves::cost,
     "Each overrun suggests that the trends are wrong, and scales their errors up again."},
    {Rule::refund_overrun, "refund_overrun", Serves::cost,
     "An overrun that does not end the search may yet become the upper end of the proof, which "
     "the other prices miss."},
    {Rule::least_progress, "least_progress", Serves::cost,
     "Prices are rough, and a probe that risks nothing and gains nothing can look best by them. "
     "So a probe covers a fair share of the way to the likely bound."},
    {Rule::ladder, "ladder", Serves::cost,
     "Looking one probe ahead overlooks that many cheap probes beat one bold one. So a probe may "
     "be expected to cost only a few times the last."},
    {Rule::free_rung, "free_rung", Serves::cost,
     "Past the first sizes, a step that should add next to nothing is on the ladder however "
     "risky it looks. Noise in start-up would otherwise have the search creep."},
    {Rule::skip_ladder, "skip_ladder", Serves::cost,
     "The ladder is skipped when the bold probe is expected to waste almost nothing."},
    {Rule::flat_stride, "flat_stride", Serves::cost,
     "Where nothing grows, the bound may be a cap that no cost announces, and only the number of "
     "probes matters. Strides then lengthen with the size."},
    {Rule::bisect_cap, "bisect_cap", Serves::cost,
     "A crash or a program's own cap has no trend that leads up to it, so the bracket is "
     "bisected."},
    {Rule::above_guess, "above_guess", Serves::cost,
     "A guess that nearly used up the budget, or is so small that one size is a long step, is "
     "believed: the size above may end the search."},
    {Rule::measure_slope, "measure_slope", Serves::cost,
     "Sizes close to a guess say nothing of the slope, which a far smaller one gives cheaply."},
    {Rule::below_guess, "below_guess", Serves::cost,
     "A guess that overran may be a hundred times too large. Once a cheap climb shows that it "
     "was close, the size just below may end the search."},
    {Rule::other_end, "other_end", Serves::cost,
     "When an earlier search's bound runs as it did then, the other end of its proof is run "
     "next."},
});

}  // namespace howbig::planner
