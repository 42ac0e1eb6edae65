#include <algorithm>
#include <cmath>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

constexpr int rgba = 4;
constexpr Tolerance one_level{.error = 1.0 / 255, .unit = 255};

// Pixels of interleaved channels, whose edges repeat outwards.
template <class T>
struct Picture {
  int width;
  int height;
  int channels;
  std::vector<T> samples;

  T operator()(int x, int y, int channel = 0) const {
    return samples[(std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)) * channels + channel];
  }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  std::vector<size_t> range(size_t step = 1) const { return {round_up(width, step), round_up(height, step)}; }
};

Picture<uint8_t> noise(Inputs& inputs, unsigned timed_width, unsigned timed_height, int channels) {
  const int width = inputs.size(timed_width, 72, 4 * timed_width);
  const int height = inputs.size(timed_height, 24, 3 * timed_height);
  return {width, height, channels, inputs.integers<uint8_t>(width * height * channels, 256)};
}

// `weights` is a square of side 2 * radius + 1.
std::vector<uint8_t> convolve(const Picture<uint8_t>& in, const std::vector<float>& weights, int radius) {
  return tabulate<uint8_t>(in.width * rgba, in.height, [&](int sample, int y) {
    float sum = 0.5F;
    auto weight = weights.begin();
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx)
        sum += *weight++ * in(sample / rgba + dx, y + dy, sample % rgba);
    }
    return std::min(sum, 255.0F);
  });
}

Workload stencil_2d(Inputs& inputs) {
  const int side = inputs.size(2048, 80, 6144);
  const Picture<float> in{side, side, 1, inputs.reals(side * side)};
  const auto out = tabulate<float>(side, side, [&](int x, int y) {
    return in(x, y) / 2 + (in(x - 1, y) + in(x + 1, y) + in(x, y - 1) + in(x, y + 1)) / 8;
  });
  return {{input(in.samples), output(out, {1e-6}), value(side), value(side)}, in.range(), {16, 16}};
}

Workload stencil_3d(Inputs& inputs) {
  const unsigned n = inputs.size(160, 20, 320);
  const auto in = inputs.reals(n * n * n);
  auto out = in;
  for (size_t z = 1; z < n - 1; ++z) {
    for (size_t y = 1; y < n - 1; ++y) {
      for (size_t x = 1; x < n - 1; ++x) {
        const size_t i = (z * n + y) * n + x;
        out[i] = 0.4F * in[i] +
                 0.1F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
      }
    }
  }
  return {{input(in), output(out, {1e-6}), value(n)}, {n, n, n}};
}

Workload sobel_bytes(Inputs& inputs) {
  const auto in = noise(inputs, 3000, 2000, 1);
  const auto out = tabulate<uint8_t>(in.width, in.height, [&](int x, int y) {
    if (!in.contains(x - 1, y - 1) || !in.contains(x + 1, y + 1)) return 0;
    const auto column = [&](int at) { return in(at, y - 1) + 2 * in(at, y) + in(at, y + 1); };
    const auto row = [&](int at) { return in(x - 1, at) + 2 * in(x, at) + in(x + 1, at); };
    return std::min(std::abs(column(x + 1) - column(x - 1)) + std::abs(row(y + 1) - row(y - 1)), 255);
  });
  return {{input(in.samples), output(out), value(in.width), value(in.height)}, in.range(16), {16, 16}};
}

Workload convolve_rgba(Inputs& inputs) {
  constexpr int radius = 2;
  const auto in = noise(inputs, 800, 600, rgba);
  const auto weights = inputs.reals(25, 0, 0.1);
  return {{input(in.samples), output(convolve(in, weights, radius), one_level), input(weights), value(radius),
           value(in.width), value(in.height)},
          in.range()};
}

Workload fir_shorts(Inputs& inputs) {
  constexpr unsigned count = 32;
  const unsigned n = inputs.size(1 << 20, 1000, 8 << 20);
  const auto samples = inputs.reals<int16_t>(n + count, -32768, 32767);
  const auto taps = inputs.reals<int16_t>(count, -2000, 2000);
  const auto out = tabulate<int16_t>(n, [&](size_t i) {
    int sum = 0;
    for (size_t k = 0; k < count; ++k) sum += samples[i + k] * taps[k];
    return std::clamp(sum >> 15, -32768, 32767);
  });
  return {{input(samples), input(taps), value(count), output(out)}, {n}};
}

Workload median_bytes(Inputs& inputs) {
  const auto in = noise(inputs, 1280, 720, 1);
  const auto out = tabulate<uint8_t>(in.width, in.height, [&](int x, int y) {
    uint8_t window[9];
    for (int i = 0; i < 9; ++i) window[i] = in(x + i % 3 - 1, y + i / 3 - 1);
    std::nth_element(window, window + 4, window + 9);
    return window[4];
  });
  return {{input(in.samples), output(out), value(in.width), value(in.height)}, in.range()};
}

Workload image_blur(Inputs& inputs) {
  const auto in = noise(inputs, 640, 480, rgba);
  const auto out = convolve(in, std::vector(9, 1.0F / 9), 1);
  return {{as_image(input(in.samples), in.width), as_image(output(out, one_level), in.width)},
          in.range(),
          {8, 8}};
}

Workload image_rotate(Inputs& inputs) {
  constexpr float cosine = 0.8F;
  constexpr float sine = 0.6F;
  const auto in = noise(inputs, 800, 600, rgba);
  const auto out = tabulate<uint8_t>(in.width * rgba, in.height, [&](int sample, int y) {
    const int x = sample / rgba;
    const double px = (x + 0.5) / in.width - 0.5;
    const double py = (y + 0.5) / in.height - 0.5;
    const double u = (cosine * px - sine * py + 0.5) * in.width - 0.5;
    const double v = (sine * px + cosine * py + 0.5) * in.height - 0.5;
    double sum = 0.5;
    for (int corner = 0; corner < 4; ++corner) {
      const int i = std::floor(u) + (corner & 1);
      const int j = std::floor(v) + (corner >> 1);
      if (in.contains(i, j)) sum += (1 - std::abs(u - i)) * (1 - std::abs(v - j)) * in(i, j, sample % rgba);
    }
    return sum;
  });
  return {{as_image(input(in.samples), in.width), as_image(output(out, one_level), in.width), value(cosine),
           value(sine)},
          in.range()};
}

}  // namespace

Family filters_family() {
  return {"filters",
          {{"stencil_2d", stencil_2d},
           {"stencil_3d", stencil_3d},
           {"sobel_bytes", sobel_bytes},
           {"convolve_rgba", convolve_rgba},
           {"fir_shorts", fir_shorts},
           {"median_bytes", median_bytes}}};
}

Family images_family() {
  return {"images", {{"image_blur", image_blur}, {"image_rotate", image_rotate}}, Family::Needs::images};
}

}  // namespace tandem::bench
