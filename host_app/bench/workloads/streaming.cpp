#include <algorithm>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

Workload stream_triad(Inputs& inputs) {
  const unsigned n = inputs.size(4 << 20, 4096, 32 << 20);
  const auto b = inputs.reals(n);
  const auto c = inputs.reals(n);
  const auto a = tabulate<float>(n, [&](size_t i) { return b[i] + 3 * c[i]; });
  return {{output(a, {1e-6}), input(b), input(c), value(3.0F)}, {n}};
}

Workload saxpy(Inputs& inputs) {
  const unsigned n = inputs.size(5'000'000, 5000, 32'000'000);
  const auto x = inputs.reals(n);
  const auto y = inputs.reals(n);
  const auto after = tabulate<float>(n, [&](size_t i) { return 0.5F * x[i] + y[i]; });
  return {{value(n), value(0.5F), input(x), updated(y, after, {1e-6})}, {round_up(n, 256)}, {256}};
}

Workload blend_float4(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 20, 1000, 8 << 20);
  const auto a = inputs.reals(4 * n);
  const auto b = inputs.reals(4 * n);
  const auto blended =
      tabulate<float>(4 * n, [&](size_t i) { return std::clamp(a[i] + (b[i] - a[i]) * 0.25F, 0.1F, 0.9F); });
  return {{input(a), input(b), output(blended, {1e-6}), value(0.25F)}, {n}};
}

Workload transpose(Inputs& inputs) {
  const unsigned width = inputs.size(2000, 70, 6000);
  const unsigned height = inputs.size(1500, 45, 5000);
  const auto in = inputs.reals(width * height);
  const auto out = tabulate<float>(height, width, [&](int y, int x) { return in[y * width + x]; });
  return {{input(in), output(out), value(width), value(height)},
          {round_up(width, 16), round_up(height, 16)},
          {16, 16}};
}

}  // namespace

Family streaming_family() {
  return {"streaming",
          {{"stream_triad", stream_triad},
           {"saxpy", saxpy},
           {"blend_float4", blend_float4},
           {"transpose_naive", transpose},
           {"transpose_tiled", transpose}}};
}

}  // namespace tandem::bench
