#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

std::vector<cl_half> to_halves(const std::vector<float>& numbers) {
  return tabulate<cl_half>(numbers.size(),
                           [&](size_t i) { return cl_half_from_float(numbers[i], CL_HALF_RTE); });
}

std::vector<float> to_floats(const std::vector<cl_half>& halves) {
  return tabulate<float>(halves.size(), [&](size_t i) { return cl_half_to_float(halves[i]); });
}

// Numbers in [-limit, limit] that a half holds exactly.
std::vector<float> random_halves(Inputs& inputs, size_t count, double limit) {
  return to_floats(to_halves(inputs.reals(count, -limit, limit)));
}

Argument half_output(const std::vector<float>& expected, Tolerance tolerance) {
  const auto check = [count = expected.size(),
                      close = matches(expected, tolerance)](std::span<const std::byte> bytes) {
    std::vector<cl_half> halves(count);
    std::memcpy(halves.data(), bytes.data(), count * sizeof(cl_half));
    return close(bytes_of(to_floats(halves)));
  };
  return {Argument::Kind::buffer, Bytes(expected.size() * sizeof(cl_half), std::byte{0xcd}), check};
}

Workload gelu_half(Inputs& inputs) {
  const unsigned n = inputs.size(2'000'000, 2000, 16'000'000);
  const auto in = random_halves(inputs, n, 4);
  const auto out = tabulate<float>(n, [&](size_t i) {
    const double x = in[i];
    return 0.5 * x * (1 + std::tanh(0.7979 * (x + 0.044715 * x * x * x)));
  });
  return {{input(to_halves(in)), half_output(out, {4e-3}), value(n)}, {round_up(n, 256)}, {256}};
}

Workload linear_half(Inputs& inputs) {
  const unsigned width = inputs.size(512, 48, 2048);
  const unsigned rows = inputs.size(256, 16, 1024);
  const unsigned depth = inputs.size(128, 20, 128);
  const auto in = random_halves(inputs, rows * depth, 1);
  const auto weights = random_halves(inputs, depth * width, 0.125);
  const auto bias = random_halves(inputs, width, 0.5);
  const auto out = tabulate<float>(width, rows, [&](int column, int row) {
    double sum = bias[column];
    for (unsigned k = 0; k < depth; ++k) sum += in[row * depth + k] * weights[k * width + column];
    return std::max(sum, 0.0);
  });
  return {{input(to_halves(in)), input(to_halves(weights)), input(to_halves(bias)), half_output(out, {2e-2}),
           value(depth)},
          {width, rows},
          {16, 16}};
}

}  // namespace

Family halves_family() {
  return {"halves", {{"gelu_half", gelu_half}, {"linear_half", linear_half}}, Family::Needs::halves};
}

}  // namespace tandem::bench
