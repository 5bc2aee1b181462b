// The planner's special rules. Each can be switched off (Tuning::switched_off), and
// `scripts/replay ablate` measures what is lost without it.
#pragma once

#include <array>
#include <string_view>

namespace howbig::planner {

enum class Rule {
  pass_outweighs,
  collapse,
  check_wrap,
  detour,
  repeat_accident,
  trust_cpu,
  longest_jump,
  no_creeping,
  play_out,
  flat_stride,
  cliff,
  read_overrun,
  leap,
  rehearse,
  hinted_shape,
  retrace,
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
    {Rule::check_wrap, "check_wrap", Serves::truth,
     "A size that wraps round in 32 bits is 0 at 2^32, where its collapse cannot be mistaken for "
     "growth. A search runs that size on its way past or, if it leapt, before its verdict."},
    {Rule::detour, "detour", Serves::truth,
     "A failure may be peculiar to its size, and the smallest sizes may be invalid, so other "
     "sizes are tried before the target is called broken."},
    {Rule::repeat_accident, "repeat_accident", Serves::truth,
     "A result that would end the search is run again unless it was foreseen: a crash, a "
     "collapse, a pass that used next to nothing, or an overrun against the trend. Only then: at "
     "a real cliff every overrun is a surprise, and repeating each would double the cost."},
    {Rule::trust_cpu, "trust_cpu", Serves::truth,
     "A timeout that got clearly less of the CPU than the last pass is never foreseen: something "
     "else had the machine. A long one that kept a CPU busy is always believed."},
    {Rule::longest_jump, "longest_jump", Serves::safety,
     "No size is far above the largest that has fitted, whatever the trend says. A wild size can "
     "harm the machine before any limit stops it."},
    {Rule::no_creeping, "no_creeping", Serves::safety,
     "When dear probes keep landing on one side, each stride is three times the one before; two "
     "wild overruns force a retreat; and after many, every other probe bisects. So a misleading "
     "trend costs little more than none."},
    {Rule::play_out, "play_out", Serves::cost,
     "Near the bound, a size is priced by playing the rest of the search on curves drawn from the "
     "belief. Further away, it is enough to get furthest for the price."},
    {Rule::flat_stride, "flat_stride", Serves::cost,
     "Where nothing grows, the bound may be a cap that no cost announces, and only the number of "
     "probes matters. Strides then lengthen with the size."},
    {Rule::cliff, "cliff", Serves::cost,
     "The bound may be a cliff that no trend foresees. When overruns contradict the trends this "
     "chance is all that is left, and being nearly flat it turns the search into a bisection."},
    {Rule::read_overrun, "read_overrun", Serves::cost,
     "An overrun that ran to its end measured the curve beyond the bound, and joins the "
     "readings."},
    {Rule::leap, "leap", Serves::cost,
     "Where runs are slow to start and then do little, only their number counts. What is counted "
     "in them is expected to be a base and a low power, and the search may leap along it."},
    {Rule::rehearse, "rehearse", Serves::cost,
     "The steps of a table that doubles repeat, so the one that passes the limit is found in "
     "miniature, where runs are cheap."},
    {Rule::hinted_shape, "hinted_shape", Serves::cost,
     "The curve of the hints, raised and tilted, competes with the laws to explain the readings."},
    {Rule::retrace, "retrace", Serves::cost,
     "A program that runs as it did before is not climbed again: its earlier proof is rerun."},
});

}  // namespace howbig::planner
