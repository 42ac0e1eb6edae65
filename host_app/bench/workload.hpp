// One launch of one kernel, described without OpenCL: its arguments, its range and the results it must give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tandem::bench {

using Bytes = std::vector<std::byte>;

// Says what is wrong with an argument's contents after a launch, or nothing.
using Check = std::function<std::string(std::span<const std::byte>)>;

struct Argument {
  enum class Kind { value, buffer, local, image };
  Kind kind;
  Bytes contents;  // before the launch; of local memory, only the size counts
  Check check;     // set for whatever the kernel writes
  size_t image_width = 0;
};

struct Workload {
  std::vector<Argument> arguments;
  std::vector<size_t> global_size;
  std::vector<size_t> local_size;  // empty leaves it to the platform
};

struct Tolerance {
  double error = 0;  // of an element: absolute up to magnitude `unit`, relative beyond
  double unit = 1;
  double misses = 0;       // the share of elements that may be off, where rounding steers a branch
  bool any_order = false;  // where atomics decide the order
};

template <class T>
Check matches(std::vector<T> expected, Tolerance tolerance);

template <class T>
Bytes bytes_of(const std::vector<T>& elements) {
  const auto bytes = std::as_bytes(std::span(elements));
  return {bytes.begin(), bytes.end()};
}

template <class T>
Argument value(T scalar) {
  return {Argument::Kind::value, bytes_of(std::vector{scalar})};
}

inline Argument local(size_t bytes) { return {Argument::Kind::local, Bytes(bytes)}; }

template <class T>
Argument input(const std::vector<T>& elements) {
  return {Argument::Kind::buffer, bytes_of(elements)};
}

template <class T>
Argument updated(const std::vector<T>& before, const std::vector<T>& after, Tolerance tolerance = {}) {
  return {Argument::Kind::buffer, bytes_of(before), matches(after, tolerance)};
}

// Starts as a pattern that no kernel gives, so that a missing store shows.
template <class T>
Argument output(const std::vector<T>& expected, Tolerance tolerance = {}) {
  return {Argument::Kind::buffer, Bytes(expected.size() * sizeof(T), std::byte{0xcd}),
          matches(expected, tolerance)};
}

// The same bytes as an 8-bit RGBA image.
inline Argument as_image(Argument buffer, size_t width) {
  buffer.kind = Argument::Kind::image;
  buffer.image_width = width;
  return buffer;
}

template <class T, class Function>
std::vector<T> tabulate(size_t count, Function element) {
  std::vector<T> elements(count);
  for (size_t i = 0; i < count; ++i) elements[i] = static_cast<T>(element(i));
  return elements;
}

// Row by row; `element` takes x and y.
template <class T, class Function>
std::vector<T> tabulate(int width, int height, Function element) {
  std::vector<T> elements(static_cast<size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) elements[y * width + x] = static_cast<T>(element(x, y));
  }
  return elements;
}

inline size_t round_up(size_t count, size_t step) { return (count + step - 1) / step * step; }

// Sizes and pseudo-random data, the same in every run and on every platform.
class Inputs {
 public:
  enum class Scale { usual, small, large };

  explicit Inputs(Scale scale) : scale_(scale) {}

  // The usual size keeps a processor busy for milliseconds, and the large one fills a GPU.
  unsigned size(unsigned usual, unsigned small, unsigned large) const {
    return scale_ == Scale::small ? small : scale_ == Scale::large ? large : usual;
  }

  uint32_t word() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return state_ >> 32;
  }

  // In [0, limit).
  template <class T>
  std::vector<T> integers(size_t count, uint64_t limit) {
    return tabulate<T>(count, [&](size_t) { return word() * limit >> 32; });
  }

  // In [low, high).
  template <class T = float>
  std::vector<T> reals(size_t count, double low = 0, double high = 1) {
    return tabulate<T>(count, [&](size_t) { return low + (high - low) * (word() >> 8) * 0x1p-24; });
  }

 private:
  Scale scale_;
  uint64_t state_ = 1;
};

struct Benchmark {
  const char* kernel;
  Workload (*prepare)(Inputs&);
};

// The benchmarks whose kernels are in kernels/<name>.cl.
struct Family {
  enum class Needs { nothing, doubles, halves, images, sub_groups };
  const char* name;
  std::vector<Benchmark> benchmarks;
  Needs needs = Needs::nothing;
};

Family streaming_family();
Family dense_family();
Family cooperative_family();
Family math_family();
Family doubles_family();
Family geometry_family();
Family filters_family();
Family irregular_family();
Family loops_family();
Family images_family();
Family sub_groups_family();
Family halves_family();

std::vector<Family> all_families();

}  // namespace tandem::bench
