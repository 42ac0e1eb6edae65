#include <algorithm>
#include <numeric>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

using Counts = std::vector<uint32_t>;

Workload histogram_local(Inputs& inputs) {
  const unsigned n = inputs.size(4'000'000, 5000, 64'000'000);
  const auto data = inputs.integers<uint8_t>(n, 256);
  Counts histogram(256);
  for (const uint8_t bin : data) ++histogram[bin];
  return {{input(data), value(n), updated(Counts(256), histogram)},
          {inputs.size(256, 4, 2048) * size_t{128}},
          {128}};
}

Workload histogram_global(Inputs& inputs) {
  constexpr unsigned bins = 4096;
  const unsigned n = inputs.size(1 << 19, 5000, 16 << 20);
  const auto data = inputs.reals(n);
  Counts histogram(bins);
  for (const float sample : data) ++histogram[static_cast<size_t>(sample * bins)];
  return {{input(data), value(bins), updated(Counts(bins), histogram)}, {n}};
}

Workload compact_atomic(Inputs& inputs) {
  constexpr int32_t threshold = 700;
  const unsigned n = inputs.size(1 << 20, 2048, 8 << 20);
  const auto data = inputs.integers<int32_t>(n, 1000);
  std::vector<int32_t> kept(n / 2);
  const uint32_t count =
      std::copy_if(data.begin(), data.end(), kept.begin(), [](int32_t v) { return v > threshold; }) -
      kept.begin();
  return {{input(data), value(threshold), updated(Counts{0}, Counts{count}),
           updated(std::vector<int32_t>(n / 2), kept, {.any_order = true}), value(n / 2)},
          {n},
          {256}};
}

// Rows of uneven length within a band around the diagonal, and their product with x.
struct SparseProduct {
  static constexpr unsigned longest_row = 32;
  static constexpr unsigned band = 2048;

  explicit SparseProduct(Inputs& inputs)
      : rows(inputs.size(160'000, 640, 1'024'000)), x(inputs.reals(rows)), y(rows) {
    for (unsigned row = 0; row < rows; ++row) {
      const auto weights = inputs.reals(1 + inputs.word() % longest_row, -1, 1);
      for (const float weight : weights) {
        columns.push_back((row + inputs.word() % band) % rows);
        values.push_back(weight);
        y[row] += weight * x[columns.back()];
      }
      row_start.push_back(values.size());
    }
  }

  unsigned rows;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<int32_t> row_start{0};
  std::vector<int32_t> columns;
  std::vector<float> values;
};

Workload spmv_csr(Inputs& inputs) {
  const SparseProduct p(inputs);
  return {
      {input(p.row_start), input(p.columns), input(p.values), input(p.x), output(p.y, {1e-5}), value(p.rows)},
      {round_up(p.rows, 128)},
      {128}};
}

Workload spmv_ell(Inputs& inputs) {
  const SparseProduct p(inputs);
  std::vector<int32_t> columns(p.rows * SparseProduct::longest_row, -1);
  std::vector<float> values(columns.size());
  for (size_t row = 0; row < p.rows; ++row) {
    for (int k = p.row_start[row]; k < p.row_start[row + 1]; ++k) {
      const size_t at = (k - p.row_start[row]) * p.rows + row;
      columns[at] = p.columns[k];
      values[at] = p.values[k];
    }
  }
  return {{input(columns), input(values), input(p.x), output(p.y, {1e-5}), value(p.rows),
           value(SparseProduct::longest_row)},
          {p.rows}};
}

Workload crc32_table(Inputs& inputs) {
  constexpr unsigned length = 100;
  const unsigned n = inputs.size(1 << 16, 200, 1 << 20);
  const auto messages = inputs.integers<uint8_t>(n * length, 256);
  const auto table = tabulate<uint32_t>(256, [](uint32_t remainder) {
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) * 0xedb88320);
    return remainder;
  });
  const auto crcs = tabulate<uint32_t>(n, [&](size_t id) {
    const uint8_t* message = &messages[id * length];
    return ~std::accumulate(message, message + length, UINT32_MAX, [&](uint32_t crc, uint8_t byte) {
      return table[(crc ^ byte) & 0xff] ^ (crc >> 8);
    });
  });
  return {{input(messages), value(length), input(table), output(crcs)}, {n}};
}

Workload binary_search(Inputs& inputs) {
  const unsigned n = inputs.size(100'000, 1000, 1'000'000);
  auto sorted = inputs.integers<uint32_t>(n, 1000);
  std::partial_sum(sorted.begin(), sorted.end(), sorted.begin());
  const auto keys = inputs.integers<uint32_t>(inputs.size(1 << 18, 512, 4 << 20), sorted.back() + 1000);
  const auto positions = tabulate<int32_t>(keys.size(), [&](size_t i) {
    return std::lower_bound(sorted.begin(), sorted.end(), keys[i]) - sorted.begin();
  });
  return {{input(sorted), value(n), input(keys), output(positions)}, {keys.size()}, {64}};
}

}  // namespace

Family irregular_family() {
  return {"irregular",
          {{"histogram_local", histogram_local},
           {"histogram_global", histogram_global},
           {"compact_atomic", compact_atomic},
           {"spmv_csr", spmv_csr},
           {"spmv_ell", spmv_ell},
           {"crc32_table", crc32_table},
           {"binary_search", binary_search}}};
}

}  // namespace tandem::bench
