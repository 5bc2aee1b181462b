#include "cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "dice.hpp"

namespace howbig::replay {
namespace {

using namespace resource;

constexpr double kMiB = 1 << 20;
constexpr Size kLargestUnsigned = (Size{1} << 32) - 1;

Case with_bound(Case c) {
  const auto fits = [&](Size n) { return c.run(n).fit == Fit::fits; };
  c.bound = c.first;
  Size stride = 1;
  for (; fits(c.bound + stride); stride *= 2) c.bound += stride;
  for (; stride > 0; stride /= 2) c.bound += fits(c.bound + stride) ? stride : 0;
  return c;
}

// ---- Measured curves

// Straight between the points in log-log. Past the last it goes on as it did while it last tripled.
Curve through(const nlohmann::json& points, const char* column) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const auto& point : points) {
    xs.push_back(std::log1p(point.at("n").get<double>()));
    ys.push_back(std::log(std::max(point.at(column).get<double>(), 1e-4)));
  }
  std::size_t tripled = ys.size() - 1;
  while (tripled > 0 && ys.back() - ys[tripled] < std::log(3)) --tripled;
  return [=](double size) {
    const double x = std::log1p(size);
    const auto to =
        static_cast<std::size_t>(std::upper_bound(xs.begin() + 1, xs.end() - 1, x) - xs.begin());
    const std::size_t from = x > xs.back() ? std::min(tripled, to - 1) : to - 1;
    return std::exp(
        std::min(std::lerp(ys[from], ys[to], (x - xs[from]) / (xs[to] - xs[from])), 200.0));
  };
}

// Budgets at three heights of the curve, in time and in memory, wherever they are clear of
// start-up.
void add_measured(Cases& cases, const nlohmann::json& program, Source source, int seed) {
  const auto& points = program.at("points");
  const auto family = program.at("name").get<std::string>();
  const auto top = points.back().at("n").get<double>();
  const auto first = points.front().at("n").get<Size>();
  const Curve seconds = through(points, "seconds");
  const bool has_bytes = std::ranges::all_of(
      points, [](const auto& point) { return point.contains("bytes") && point.at("bytes") > 0; });
  const Curve bytes = has_bytes ? through(points, "bytes") : [](double) { return 1.0; };
  const auto add = [&](const std::string& budget, double time_limit, double memory_limit) {
    cases.push_back(with_bound({fmt::format("{}/{}/{}", family, budget, seed), family, source,
                                seconds, time_limit, program.at("noise"), first,
                                memory_limit > 0 ? bytes : Curve{}, memory_limit}));
  };
  for (const double height : {0.25, 0.5, 0.85}) {
    const double time = height * seconds(top);
    const double memory = height * bytes(top);
    if (time > 4 * seconds(static_cast<double>(first))) add(fmt::format("{:.2g}s", time), time, 0);
    if (memory > 5 * bytes(static_cast<double>(first))) {
      add(fmt::format("{:.0f}MiB", memory / kMiB), 5 * seconds(top), memory);
    }
  }
}

// ---- Generated curves

/// The logarithm of the work at each size, and about where the budget is to be met.
struct Law {
  double bound;
  Curve log_work;
};

Law power_law(Dice& dice, double degree) {
  return {std::pow(dice.magnitude(1e5, 1e11), 1 / degree),
          [=](double n) { return degree * std::log(n); }};
}

Law exponential_law(Dice& dice, double least_base, double most_base, double degree = 0) {
  const double rate = std::log(dice.magnitude(least_base, most_base));
  return {dice.between(10, 25) / rate, [=](double n) { return rate * n + degree * std::log(n); }};
}

Law n_log_n(Dice& dice) {
  return {dice.magnitude(1e5, 1e10), [](double n) { return std::log(n * std::log1p(n)); }};
}

Law factorial(Dice& dice) {
  // Stirling's formula.
  return {dice.between(8, 18), [](double n) { return (n + 0.5) * std::log(n) - n; }};
}

// A power law, multiplied by exp(extra(size, bound)).
Law disturbed(Dice& dice, const std::function<double(double, double)>& extra) {
  const Law law = power_law(dice, dice.between(1, 3));
  return {law.bound, [=](double n) { return law.log_work(n) + extra(n, law.bound); }};
}

// A table that grows by a factor when it is full, mostly 2, beside what is in it.
Law stairs(Dice& dice) {
  const double tread = std::log(dice.between(0, 1) < 0.75 ? 2 : 1.5);
  const double table = dice.between(0.3, 0.9);
  return disturbed(dice, [=](double n, double /*bound*/) {
    const double spare = tread * std::ceil(std::log(n) / tread) - std::log(n);
    return std::log1p(table * std::expm1(spare));
  });
}

// Each size is a little luckier or unluckier than its neighbours, and always so.
Law jags(Dice& dice) {
  const double height = dice.between(0.05, 0.3);
  return disturbed(dice, [=](double n, double bound) {
    return Dice(fmt::format("{:.0f}/{:.0f}", bound, n)).between(-height, height);
  });
}

Law waves(Dice& dice) {
  const double height = dice.between(0.05, 0.25);
  const double frequency = dice.between(2, 6);
  return disturbed(
      dice, [=](double n, double /*bound*/) { return height * std::sin(frequency * std::log(n)); });
}

// A steeper term takes over late.
Law two_terms(Dice& dice) {
  const double crossover = dice.magnitude(0.05, 0.9);
  const double steeper = dice.between(1, 4);
  return disturbed(dice, [=](double n, double bound) {
    return std::log1p(std::pow(n / (crossover * bound), steeper));
  });
}

// The data outgrows a cache or the memory. In one case of three, the budget is met on the cliff.
Law cliffs(Dice& dice) {
  const double edge = std::min(1.0, dice.between(0.3, 1.35));
  const double height = std::log(dice.magnitude(2, 10));
  return disturbed(
      dice, [=](double n, double bound) { return height / (1 + std::pow(edge * bound / n, 60)); });
}

struct Family {
  const char* name;
  Source source;
  Law (*draw)(Dice&);
};

constexpr auto kFamilies = std::to_array<Family>({
    {"linear", Source::smooth, [](Dice& dice) { return power_law(dice, 1); }},
    {"n_log_n", Source::smooth, n_log_n},
    {"quadratic", Source::smooth, [](Dice& dice) { return power_law(dice, 2); }},
    {"cubic", Source::smooth, [](Dice& dice) { return power_law(dice, 3); }},
    {"high_degree", Source::smooth, [](Dice& dice) { return power_law(dice, dice.between(4, 6)); }},
    {"slow_exponential", Source::smooth,
     [](Dice& dice) { return exponential_law(dice, 1.03, 1.5); }},
    {"exponential", Source::smooth, [](Dice& dice) { return exponential_law(dice, 1.5, 10); }},
    {"subsets", Source::smooth, [](Dice& dice) { return exponential_law(dice, 2, 3, 2); }},
    {"factorial", Source::smooth, factorial},
    {"stairs", Source::awkward, stairs},
    {"jags", Source::awkward, jags},
    {"waves", Source::awkward, waves},
    {"two_terms", Source::awkward, two_terms},
    {"cliffs", Source::awkward, cliffs},
});

Case generated(const Family& family, int index, int seed) {
  const std::string name = fmt::format("{}/{}/{}", family.name, index, seed);
  Dice dice(name);
  const Law law = family.draw(dice);
  const double log_top = law.log_work(law.bound);
  const auto rising = [&](double start_up, double top) -> Curve {
    return [=](double n) {
      return start_up + (top - start_up) * std::exp(std::min(law.log_work(n) - log_top, 100.0));
    };
  };
  const double limit = dice.magnitude(30, 30'000);
  const double start_up = dice.magnitude(0.002, 1);
  Case c{name,          family.name,
         family.source, rising(start_up, limit),
         limit,         dice.magnitude(0.005, 0.05)};
  if (index % 3 == 0) {
    c.seconds = rising(start_up, limit * dice.between(0.05, 0.4));
    c.memory_limit = dice.magnitude(1024, 65'536) * kMiB;
    c.bytes = rising(dice.magnitude(2, 200) * kMiB, c.memory_limit);
  }
  return with_bound(c);
}

// An allocator hands out whole blocks, and wastes a little of each size.
Case batch(int index, int seed) {
  const std::string name = fmt::format("batch/{}/{}", index, seed);
  Dice dice(name);
  const double bound = dice.magnitude(10, 20'000);
  const double degree = index % 4 == 0 ? 2 : 1;
  const double limit = dice.magnitude(8, 80) * 1024 * kMiB;
  const double base = limit * dice.magnitude(0.01, 0.5);
  const double block = dice.magnitude(2, 20) * kMiB;
  const double start_up = dice.magnitude(3, 60);
  const double work = start_up * dice.magnitude(0.05, 1);
  const auto bytes = [=](double n) {
    const double waste = Dice(fmt::format("{}/{:.0f}", name, n)).between(1, 1.004);
    return block * std::ceil(std::lerp(base, limit, waste * std::pow(n / bound, degree)) / block);
  };
  const auto seconds = [=](double n) { return start_up + work * std::pow(n / bound, degree); };
  return with_bound({name, "batch", Source::batch, seconds, 3600, 0.03, 1, bytes, limit});
}

// Unlike in stairs(), the limit lies at any height, and so is mostly passed at a step.
Case doubling_table(int index, int seed) {
  const std::string name = fmt::format("table/{}/{}", index, seed);
  Dice dice(name);
  const double limit = dice.magnitude(1024, 65'536) * kMiB;
  const double base = dice.magnitude(2, 20) * kMiB;
  const double first = dice.between(4, 8);
  const double slot = dice.magnitude(8, 64);
  const double entry = slot * dice.between(0, 1);
  const auto bytes = [=](double n) {
    return base + entry * n + slot * first * std::exp2(std::ceil(std::log2(n / first)));
  };
  const auto seconds = [=](double n) { return 0.01 + 1e-9 * bytes(n); };
  return with_bound({name, "table", Source::awkward, seconds, 3600, 0.03, 1, bytes, limit});
}

Cases sixty_of(Case (*make)(int, int), const std::vector<int>& seeds) {
  Cases cases;
  for (const int seed : seeds) {
    for (int index = 0; index < 60; ++index) cases.push_back(make(index, seed));
  }
  return cases;
}

nlohmann::json programs_in(const std::string& path) {
  return nlohmann::json::parse(std::ifstream(path));
}

}  // namespace

Problem Case::problem() const {
  Problem problem{.budget = {{kTime, time_limit}}, .sizes = Sizes::range(first)};
  if (bytes) problem.budget[kMemory] = memory_limit;
  return problem;
}

Trial Case::run(Size n, double luck) const {
  const auto time_for = [&](Size size) {
    return seconds(static_cast<double>(size)) * std::exp(noise * luck);
  };
  if (quirk == Quirk::invalid_start && n < first + 3) {
    return {n, Fit::failed, {{kTime, time_for(first)}}};
  }
  if (quirk == Quirk::crashes && n > bound) return {n, Fit::failed, {{kTime, time_for(bound)}}};
  if (quirk == Quirk::own_cap && n > bound) {
    return {n, Fit::over, {{kTime, time_for(bound)}}, "program_limit"};
  }

  const Size size = quirk == Quirk::wraps ? std::max(n & kLargestUnsigned, first) : n;
  Trial trial{n, Fit::fits, {{kTime, time_for(size)}}};
  // Memory is taken at a steady rate, so a run that is stopped has used the same share of both.
  const auto stop_at = [&](const char* resource, double limit) {
    const double done = limit / trial.used[resource];
    if (done >= 1) return;
    trial.fit = Fit::over;
    trial.limited_by = resource;
    trial.completed = quirk == Quirk::finishes && done > 0.1;
    if (trial.completed) return;
    for (auto& [name, used] : trial.used) used *= done;
    // A batch fills its memory only once it has started.
    if (source == Source::batch) trial.used[kTime] = time_for(bound);
    trial.used[resource] = limit;
  };
  if (bytes) {
    trial.used[kMemory] = bytes(static_cast<double>(size));
    stop_at(kMemory, memory_limit);
  }
  stop_at(kTime, time_limit);
  if (quirk == Quirk::reads_cpu) trial.used[kCpu] = trial.used.at(kTime);
  return trial;
}

double Case::floor() const { return run(bound).used.at(kTime) + run(bound + 1).used.at(kTime); }

double Case::share_of_budget(const Trial& trial) const {
  return bytes ? trial.used.at(kMemory) / memory_limit : trial.used.at(kTime) / time_limit;
}

Cases suite(const std::vector<int>& seeds) {
  constexpr int kOfEachFamily = 9;
  const auto measured = programs_in(CURVES "/measured.json");
  const auto corpus = programs_in(CURVES "/corpus.json");
  Cases cases;
  for (const int seed : seeds) {
    for (const auto& program : measured) add_measured(cases, program, Source::measured, seed);
    for (std::size_t i = 0; i < corpus.size(); ++i) {
      add_measured(cases, corpus[i], i % 2 == 0 ? Source::measured : Source::held_out, seed);
    }
    for (const Family& family : kFamilies) {
      for (int index = 0; index < kOfEachFamily; ++index) {
        cases.push_back(generated(family, index, seed));
      }
    }
  }
  return cases;
}

Cases recorded(const std::string& path, int seed) {
  Cases cases;
  for (const auto& program : programs_in(path)) {
    add_measured(cases, program, Source::measured, seed);
  }
  return cases;
}

Cases batches(const std::vector<int>& seeds) { return sixty_of(batch, seeds); }

Cases doubling_tables(const std::vector<int>& seeds) { return sixty_of(doubling_table, seeds); }

Case relative(Relation relation, const Case& c, const Cases& others) {
  Dice dice(fmt::format("{}/{}", c.name, static_cast<int>(relation)));
  Case other = c;
  const auto scale = [&](double factor, double power) {
    const auto scaled = [=](const Curve& curve, double limit) -> Curve {
      return [=](double n) { return factor * limit * std::pow(curve(n) / limit, power); };
    };
    other.seconds = scaled(c.seconds, c.time_limit);
    if (c.bytes) other.bytes = scaled(c.bytes, c.memory_limit);
  };
  if (relation == Relation::rebuild) {
    scale(dice.magnitude(0.7, 1.4), 1);
  } else if (relation == Relation::rival) {
    const double factor = dice.magnitude(0.2, 5);
    scale(factor, dice.between(0.9, 1.1));
  } else if (relation == Relation::third_of_budget) {
    other.time_limit /= 3;
    other.memory_limit /= 3;
  } else {
    while (other.family == c.family || !other.bytes != !c.bytes) {
      other = dice.one_of(others);
    }
  }
  other.name = "before " + c.name;
  return with_bound(other);
}

Case at_value(int value, Case c) {
  const double weight = std::pow(value, Dice("frontier of " + c.name).between(0.3, 2));
  const auto weighted = [&](const Curve& curve) -> Curve {
    const double start_up = curve(static_cast<double>(c.first));
    return [=](double n) { return start_up + weight * (curve(n) - start_up); };
  };
  c.seconds = weighted(c.seconds);
  if (c.bytes) c.bytes = weighted(c.bytes);
  c.name += fmt::format("/k={}", value);
  return with_bound(std::move(c));
}

Case with(Quirk quirk, Case plain) {
  plain.quirk = quirk;
  if (quirk == Quirk::own_cap || quirk == Quirk::crashes) {
    plain.bound = std::max(plain.first, plain.bound / 3);
  }
  if (quirk == Quirk::wraps) plain.bound = std::min(plain.bound, kLargestUnsigned);
  return plain;
}

}  // namespace howbig::replay
