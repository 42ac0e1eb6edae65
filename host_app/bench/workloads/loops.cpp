#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

// The orbits of a few points on the set's boundary magnify any difference in rounding.
Workload mandelbrot(Inputs& inputs) {
  constexpr int limit = 256;
  const unsigned size = inputs.size(768, 64, 2048);
  const auto iterations = tabulate<int32_t>(size, size, [&](float px, float py) {
    const float cx = -2 + 3 * px / size;
    const float cy = -1.5F + 3 * py / size;
    int i = 0;
    for (float x = 0, y = 0; i < limit && x * x + y * y <= 4; ++i) {
      const float next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    return i;
  });
  return {{output(iterations, {.misses = 0.005}), value(size), value(limit)}, {size, size}};
}

Workload collatz(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 17, 1024, 4 << 20);
  std::vector<uint32_t> lengths(n);
  for (uint64_t start = 2; start <= n; ++start) {
    uint64_t at = start;
    uint32_t steps = 0;
    for (; at >= start; ++steps) at = at % 2 == 0 ? at / 2 : 3 * at + 1;
    lengths[start - 1] = steps + lengths[at - 1];
  }
  return {{output(lengths)}, {n}, {64}};
}

Workload nearest_neighbours(Inputs& inputs) {
  constexpr size_t neighbours = 8;
  const unsigned count = inputs.size(512, 40, 512);
  const auto queries = inputs.reals(inputs.size(8192, 200, 1 << 18));
  const auto points = inputs.reals(count);
  const auto radius = tabulate<float>(queries.size(), [&](size_t id) {
    auto gaps = tabulate<float>(count, [&](size_t p) { return std::abs(points[p] - queries[id]); });
    std::partial_sort(gaps.begin(), gaps.begin() + neighbours, gaps.end());
    return gaps[neighbours - 1];
  });
  return {{input(queries), input(points), value(count), output(radius)}, {queries.size()}};
}

Workload edit_distance(Inputs& inputs) {
  constexpr int word = 16;
  constexpr int length = 20;
  const unsigned n = inputs.size(1 << 16, 256, 1 << 20);
  const auto words = inputs.integers<uint8_t>(n * word, 4);
  const auto pattern = inputs.integers<uint8_t>(length, 4);
  const auto distances = tabulate<int32_t>(n, [&](size_t id) {
    int table[word + 1][length + 1];
    std::iota(table[0], table[0] + length + 1, 0);
    for (int i = 0; i < word; ++i) {
      table[i + 1][0] = i + 1;
      for (int j = 0; j < length; ++j) {
        const int replaced = table[i][j] + (words[id * word + i] == pattern[j] ? 0 : 1);
        table[i + 1][j + 1] = std::min(replaced, std::min(table[i][j + 1], table[i + 1][j]) + 1);
      }
    }
    return table[word][length];
  });
  return {{input(words), input(pattern), value(length), output(distances)}, {n}, {128}};
}

uint32_t sha1_first_word(uint32_t message) {
  uint32_t w[80] = {message, 0x80000000};
  w[15] = 32;
  for (int t = 16; t < 80; ++t) w[t] = std::rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
  uint32_t a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
  for (int t = 0; t < 80; ++t) {
    const uint32_t mixed[] = {((b & c) | (~b & d)) + 0x5a827999, (b ^ c ^ d) + 0x6ed9eba1,
                              ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc, (b ^ c ^ d) + 0xca62c1d6};
    const uint32_t next = std::rotl(a, 5) + mixed[t / 20] + e + w[t];
    e = d;
    d = c;
    c = std::rotl(b, 30);
    b = a;
    a = next;
  }
  return a + 0x67452301;
}

Workload sha1_nonces(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 18, 500, 4 << 20);
  const uint32_t first = inputs.word();
  const auto digests = tabulate<uint32_t>(n, [&](uint32_t id) { return sha1_first_word(first + id); });
  return {{value(first), output(digests)}, {n}};
}

Workload monte_carlo_pi(Inputs& inputs) {
  const unsigned n = inputs.size(16384, 256, 1 << 18);
  const unsigned samples = inputs.size(1000, 50, 1000);
  const auto hits = tabulate<uint32_t>(n, [&](uint32_t state) {
    const auto square = [&] {
      state = state * 747796405U + 2891336453U;
      const uint32_t word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737U;
      const uint32_t coordinate = ((word >> 22) ^ word) >> 17;
      return coordinate * coordinate;
    };
    uint32_t inside = 0;
    for (unsigned i = 0; i < samples; ++i) inside += square() + square() < 1U << 30 ? 1 : 0;
    return inside;
  });
  return {{output(hits), value(samples)}, {n}, {256}};
}

}  // namespace

Family loops_family() {
  return {"loops",
          {{"mandelbrot", mandelbrot},
           {"collatz", collatz},
           {"nearest_neighbours", nearest_neighbours},
           {"edit_distance", edit_distance},
           {"sha1_nonces", sha1_nonces},
           {"monte_carlo_pi", monte_carlo_pi}}};
}

}  // namespace tandem::bench
