#include <vector>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

using Matrix = std::vector<float>;

constexpr Tolerance long_sum{1e-4};

// `a` has rows of n elements and `b` has n rows.
Matrix product(const Matrix& a, const Matrix& b, size_t n) {
  const size_t rows = a.size() / n;
  const size_t columns = b.size() / n;
  Matrix c(rows * columns);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t k = 0; k < n; ++k) {
      for (size_t j = 0; j < columns; ++j) c[i * columns + j] += a[i * n + k] * b[k * columns + j];
    }
  }
  return c;
}

std::vector<Argument> gemm_arguments(Inputs& inputs, unsigned n) {
  const Matrix a = inputs.reals(n * n, -1, 1);
  const Matrix b = inputs.reals(n * n, -1, 1);
  return {value(n), input(a), input(b), output(product(a, b, n), long_sum)};
}

Workload gemm_naive(Inputs& inputs) {
  const unsigned n = inputs.size(384, 48, 1024);
  return {gemm_arguments(inputs, n), {n, n}};
}

Workload gemm_accumulate(Inputs& inputs) {
  const unsigned n = inputs.size(300, 50, 1000);
  return {gemm_arguments(inputs, n), {round_up(n, 32), round_up(n, 8)}, {32, 8}};
}

Workload gemm_tiled(Inputs& inputs) {
  const unsigned n = inputs.size(448, 48, 1024);
  return {gemm_arguments(inputs, n), {n, n}, {16, 16}};
}

Workload gemm_blocked(Inputs& inputs) {
  const unsigned n = inputs.size(512, 64, 1536);
  return {gemm_arguments(inputs, n), {n, n / 8}, {32, 4}};
}

Workload syrk(Inputs& inputs) {
  const unsigned n = inputs.size(320, 48, 1024);
  const Matrix a = inputs.reals(n * n, -1, 1);
  const Matrix transposed = tabulate<float>(n, n, [&](int x, int y) { return a[x * n + y]; });
  return {{value(n), input(a), output(product(a, transposed, n), long_sum)}, {n, n}, {16, 16}};
}

Workload gemv(Inputs& inputs, bool by_rows) {
  const unsigned n = inputs.size(2500, 100, 6000);
  const Matrix a = inputs.reals(n * n, -1, 1);
  const Matrix x = inputs.reals(n, -1, 1);
  const Matrix y = by_rows ? product(a, x, n) : product(x, a, n);
  return {{value(n), input(a), input(x), output(y, long_sum)}, {round_up(n, 64)}, {64}};
}

}  // namespace

Family dense_family() {
  return {"dense",
          {{"gemm_naive", gemm_naive},
           {"gemm_accumulate", gemm_accumulate},
           {"gemm_tiled", gemm_tiled},
           {"gemm_blocked", gemm_blocked},
           {"syrk", syrk},
           {"gemv_rows", [](Inputs& inputs) { return gemv(inputs, true); }},
           {"gemv_columns", [](Inputs& inputs) { return gemv(inputs, false); }}}};
}

}  // namespace tandem::bench
