#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

constexpr size_t group = 256;

Workload reduce_tree(Inputs& inputs) {
  const unsigned n = inputs.size(2'000'000, 2000, 32'000'000);
  const auto in = inputs.reals(n);
  std::vector<float> sums(round_up(n, group) / group);
  for (size_t i = 0; i < n; ++i) sums[i / group] += in[i];
  return {{input(in), output(sums, {1e-5}), local(group * sizeof(float)), value(n)},
          {round_up(n, group)},
          {group}};
}

Workload dot_grid_stride(Inputs& inputs) {
  const unsigned n = inputs.size(4'000'000, 10'000, 32'000'000);
  const unsigned groups = inputs.size(64, 4, 1024);
  const auto a = inputs.reals(n);
  const auto b = inputs.reals(n);
  std::vector<double> exact(groups);
  for (size_t i = 0; i < n; ++i) exact[i / group % groups] += a[i] * b[i];
  const std::vector<float> sums(exact.begin(), exact.end());
  return {{input(a), input(b), output(sums, {2e-6}), local(group * sizeof(float)), value(n)},
          {groups * group},
          {group}};
}

Workload scan_hillis_steele(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 20, 1024, 16 << 20);
  const auto in = inputs.integers<int32_t>(n, 1000);
  auto out = in;
  for (auto at = out.begin(); at != out.end(); at += group) std::partial_sum(at, at + group, at);
  return {{input(in), output(out)}, {n}, {group}};
}

Workload scan_blelloch(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 20, 1024, 16 << 20);
  const auto in = inputs.integers<int32_t>(n, 1000);
  std::vector<int32_t> out(n);
  for (size_t i = 0; i < n; ++i) out[i] = i % group == 0 ? 0 : out[i - 1] + in[i - 1];
  return {{input(in), output(out), local(group * sizeof(int32_t))}, {n / 2}, {group / 2}};
}

Workload sort_bitonic(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 18, 1024, 4 << 20);
  const auto in = inputs.integers<uint32_t>(n, UINT32_MAX);
  auto out = in;
  for (auto at = out.begin(); at != out.end(); at += group) std::sort(at, at + group);
  return {{input(in), output(out)}, {n}, {group}};
}

Workload softmax_rows(Inputs& inputs) {
  constexpr size_t items = 128;
  const unsigned width = inputs.size(1000, 300, 1000);
  const unsigned rows = inputs.size(2048, 4, 16384);
  const auto in = inputs.reals(width * rows, -5, 5);
  auto out = tabulate<float>(in.size(), [&](size_t i) { return std::exp(in[i]); });
  for (auto row = out.begin(); row != out.end(); row += width) {
    const double sum = std::accumulate(row, row + width, 0.0);
    std::for_each(row, row + width, [&](float& share) { share /= sum; });
  }
  return {{input(in), output(out, {.error = 1e-5, .unit = 0}), local(items * sizeof(float)), value(width)},
          {rows * items},
          {items}};
}

Workload reduce_sub_groups(Inputs& inputs) {
  Workload workload = reduce_tree(inputs);
  std::erase_if(workload.arguments, [](const Argument& each) { return each.kind == Argument::Kind::local; });
  return workload;
}

Workload gemv_sub_groups(Inputs& inputs) {
  const unsigned rows = inputs.size(2048, 50, 16384);
  const unsigned columns = inputs.size(1000, 70, 1000);
  const auto a = inputs.reals(rows * columns);
  const auto x = inputs.reals(columns);
  const auto y = tabulate<float>(
      rows, [&](size_t row) { return std::inner_product(x.begin(), x.end(), &a[row * columns], 0.0); });
  return {{input(a), input(x), output(y, {1e-5}), value(rows), value(columns)},
          {inputs.size(32, 2, 1024) * group},
          {group}};
}

}  // namespace

Family sub_groups_family() {
  return {"sub_groups",
          {{"reduce_sub_groups", reduce_sub_groups},
           {"scan_sub_groups", scan_hillis_steele},
           {"gemv_sub_groups", gemv_sub_groups}},
          Family::Needs::sub_groups};
}

Family cooperative_family() {
  return {"cooperative",
          {{"reduce_tree", reduce_tree},
           {"dot_grid_stride", dot_grid_stride},
           {"scan_hillis_steele", scan_hillis_steele},
           {"scan_blelloch", scan_blelloch},
           {"sort_bitonic", sort_bitonic},
           {"softmax_rows", softmax_rows}}};
}

}  // namespace tandem::bench
