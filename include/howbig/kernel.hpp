// For people who write numerical kernels: inputs that are the same bits on every machine, timing
// of the computation alone, and checksums of its result, reported in the line that howbig reads.
//
//   howbig::kernel::SplitMix64 random(seed);
//   const auto a = howbig::kernel::random_spd(n, random);
//   howbig::kernel::report(howbig::kernel::measure(a, cholesky));
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <ranges>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace howbig::kernel {

/// SplitMix64's output function: every bit of the result depends on every bit of `word`.
constexpr std::uint64_t mix(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

class SplitMix64 {
 public:
  constexpr explicit SplitMix64(std::uint64_t seed) : state_(seed) {}
  constexpr std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15); }
  /// In [-1, 1), from the top 53 bits. Every step is exact, so no compiler can round it otherwise.
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-52 - 1; }

 private:
  std::uint64_t state_;
};

using Vector = std::vector<double>;

/// Dense, row by row.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols)
      : rows_(rows), cols_(cols), values_(area(rows, cols)) {}

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  double& operator()(std::size_t row, std::size_t col) { return values_[row * cols_ + col]; }
  double operator()(std::size_t row, std::size_t col) const { return values_[row * cols_ + col]; }
  double* data() { return values_.data(); }
  const double* data() const { return values_.data(); }
  const Vector& values() const { return values_; }
  bool operator==(const Matrix&) const = default;

 private:
  static std::size_t area(std::size_t rows, std::size_t cols) {
    if (cols != 0 && rows > Vector().max_size() / cols) throw std::bad_alloc();
    return rows * cols;
  }
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  Vector values_;
};

inline Vector random_vector(std::size_t size, SplitMix64& random) {
  Vector values(size);
  for (double& value : values) value = random.uniform();
  return values;
}

inline Matrix random_matrix(std::size_t rows, std::size_t cols, SplitMix64& random) {
  Matrix matrix(rows, cols);
  std::generate_n(matrix.data(), rows * cols, [&] { return random.uniform(); });
  return matrix;
}

namespace detail {

// Keeps the compiler from moving work across this point, or dropping what `value` holds.
template <class T>
void pin(const T& value) {
#ifdef __GNUC__
  __asm__ __volatile__("" : : "g"(&value) : "memory");
#else
  static const void* volatile escaped;
  escaped = &value;
  std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
}

inline std::string hex(std::uint64_t word) {
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); word != 0; ++digit, word >>= 4) {
    *digit = "0123456789abcdef"[word & 15];
  }
  return digits;
}

}  // namespace detail

/// M^T M + alpha I for a random n by n matrix M. Each sum runs over the rows of M in order.
inline Matrix random_spd(std::size_t n, SplitMix64& random, double alpha = 1) {
  const Matrix m = random_matrix(n, n, random);
  Matrix result(n, n);
  Vector products(n);
  constexpr std::size_t kRowsInCache = 16;
  for (std::size_t first = 0; first < n; first += kRowsInCache) {
    for (std::size_t k = 0; k < n; ++k) {
      const double* row = m.data() + k * n;
      for (std::size_t i = first; i < std::min(first + kRowsInCache, n); ++i) {
        // Stored before they are added: a fused multiply-add would round differently on some
        // machines and compilers, and no flag of the user's may change these bits.
        const double factor = row[i];
        for (std::size_t j = 0; j <= i; ++j) products[j] = factor * row[j];
        detail::pin(products);
        double* sums = result.data() + i * n;
        for (std::size_t j = 0; j <= i; ++j) sums[j] += products[j];
      }
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) result(j, i) = result(i, j);
    result(i, i) += alpha;
  }
  return result;
}

/// Two folds over 64-bit words, h = (h xor w) * 1099511628211. In the plain one a flipped top bit
/// only ever flips the top bit of h, so two flipped signs cancel; the other mixes each word first.
class Checksum {
 public:
  constexpr void add_word(std::uint64_t word) {
    plain_ = (plain_ ^ word) * kPrime;
    mixed_ = (mixed_ ^ mix(word)) * kPrime;
  }

  /// A number by its bits; a matrix by its rows, its columns and then its values row by row; any
  /// other sized range by its size and then its elements. A matrix is whatever has rows(), cols()
  /// and (row, col), as Eigen's do.
  template <class T>
  constexpr void add(const T& value) {
    if constexpr (std::same_as<T, double>) {
      add_word(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::same_as<T, float>) {
      add_word(std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::integral<T>) {
      add_word(static_cast<std::uint64_t>(value));
    } else if constexpr (requires { value(value.rows(), value.cols()); }) {
      add(value.rows());
      add(value.cols());
      for (decltype(value.rows()) row = 0; row < value.rows(); ++row) {
        for (decltype(value.cols()) col = 0; col < value.cols(); ++col) add(value(row, col));
      }
    } else {
      add(std::ranges::size(value));
      for (const auto& element : value) add(element);
    }
  }

  constexpr std::uint64_t plain() const { return plain_; }
  constexpr std::uint64_t mixed() const { return mixed_; }
  bool operator==(const Checksum&) const = default;

 private:
  static constexpr std::uint64_t kBasis =
      1469598103934665603;  // Not FNV's, which has a digit more.
  static constexpr std::uint64_t kPrime = 1099511628211;
  std::uint64_t plain_ = kBasis;
  std::uint64_t mixed_ = kBasis;
};

template <class T>
constexpr Checksum checksum(const T& value) {
  Checksum sum;
  sum.add(value);
  return sum;
}

struct Timing {
  double seconds = 0;  ///< The median of the samples.
  Checksum checksum;
};

namespace detail {

// `sample` is given a function to call just before the computation, and one for just after it.
template <class Sample>
Timing take_samples(int samples, Sample sample) {
  using Clock = std::chrono::steady_clock;
  if (samples < 1) throw std::invalid_argument("a timing needs at least one sample");
  Timing timing;
  Vector times;
  for (int i = 0; i < samples; ++i) {
    Clock::time_point start;
    const auto begin = [&](const auto& input) {
      start = Clock::now();
      pin(input);
    };
    const auto end = [&](const auto& result) {
      pin(result);
      times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
      const Checksum sum = checksum(result);
      if (i > 0 && sum != timing.checksum) {
        throw std::runtime_error("two samples of one input gave different results");
      }
      timing.checksum = sum;
    };
    sample(begin, end);
  }
  std::ranges::sort(times);
  timing.seconds = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
  return timing;
}

}  // namespace detail

/// Times `kernel(input)`, which returns its result. The checksum is taken off the clock.
template <class Input, class Kernel>
Timing measure(const Input& input, Kernel kernel, int samples = 1) {
  return detail::take_samples(samples, [&](auto begin, auto end) {
    begin(input);
    end(kernel(input));
  });
}

/// For a kernel whose result is what it does to its input: each sample gets a fresh copy, made off
/// the clock.
template <class Input, class Kernel>
Timing measure_in_place(const Input& input, Kernel kernel, int samples = 1) {
  return detail::take_samples(samples, [&](auto begin, auto end) {
    Input copy = input;
    begin(copy);
    kernel(copy);
    end(copy);
  });
}

/// "howbig: seconds=... checksum=... checksum_mixed=...", the same in every locale.
inline std::string report_line(const Timing& timing) {
  std::array<char, 64> seconds{};
  std::to_chars(seconds.data(), seconds.data() + seconds.size() - 1, timing.seconds,
                std::chars_format::fixed, 9);
  return "howbig: seconds=" + std::string(seconds.data()) +
         " checksum=" + detail::hex(timing.checksum.plain()) +
         " checksum_mixed=" + detail::hex(timing.checksum.mixed()) + "\n";
}

/// Prints that line on standard error, so that standard output stays the same from run to run.
inline void report(const Timing& timing) { std::fputs(report_line(timing).c_str(), stderr); }

/// A named input. Raise the registry's version whenever what a case generates changes.
struct Case {
  enum class Kind { vector, matrix, spd };
  std::string name;
  Kind kind = Kind::matrix;
  std::uint64_t seed = 0;
  std::size_t rows = 0;
  std::size_t cols = kind == Kind::vector ? 1 : rows;
  double alpha = 1;  ///< For Kind::spd.

  /// A vector is a matrix of one column.
  Matrix generate() const {
    if ((kind == Kind::spd && cols != rows) || (kind == Kind::vector && cols != 1)) {
      throw std::invalid_argument("case " + name + " has a shape that its kind cannot have");
    }
    SplitMix64 random(seed);
    return kind == Kind::spd ? random_spd(rows, random, alpha) : random_matrix(rows, cols, random);
  }
};

class Registry {
 public:
  Registry(int dataset_version, std::initializer_list<Case> cases) : version_(dataset_version) {
    for (const Case& each : cases) add(each);
  }

  void add(Case added) {
    if (std::ranges::contains(cases_, added.name, &Case::name)) {
      throw std::invalid_argument("two cases are named " + added.name);
    }
    cases_.push_back(std::move(added));
  }
  Case at(const std::string& name) const {
    const auto found = std::ranges::find(cases_, name, &Case::name);
    if (found == cases_.end()) throw std::out_of_range("there is no case named " + name);
    return *found;
  }
  int version() const { return version_; }
  const std::vector<Case>& cases() const { return cases_; }

 private:
  int version_;
  std::vector<Case> cases_;
};

}  // namespace howbig::kernel
