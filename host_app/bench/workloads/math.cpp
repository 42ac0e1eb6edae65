#include <array>
#include <cmath>
#include <numbers>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

using std::numbers::pi;

Workload black_scholes(Inputs& inputs) {
  constexpr float rate = 0.02F;
  constexpr float volatility = 0.3F;
  const unsigned n = inputs.size(1'000'000, 1000, 8'000'000);
  const auto price = inputs.reals(n, 5, 30);
  const auto strike = inputs.reals(n, 1, 100);
  const auto years = inputs.reals(n, 0.25, 10);
  const auto normal_cdf = [](double d) { return 0.5 * std::erfc(-d / std::numbers::sqrt2); };
  std::vector<float> call(n);
  std::vector<float> put(n);
  for (size_t i = 0; i < n; ++i) {
    const double spread = volatility * std::sqrt(years[i]);
    const double discounted = strike[i] * std::exp(-rate * years[i]);
    const double d1 = std::log(price[i] / discounted) / spread + spread / 2;
    call[i] = price[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    put[i] = call[i] - price[i] + discounted;
  }
  return {{input(price), input(strike), input(years), output(call, {1e-4}), output(put, {1e-4}), value(rate),
           value(volatility), value(n)},
          {round_up(n, 128)},
          {128}};
}

Workload srgb_encode(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 21, 2000, 16 << 20);
  const auto linear = inputs.reals(n);
  const auto encoded = tabulate<float>(n, [&](size_t i) {
    return linear[i] <= 0.0031308F ? 12.92F * linear[i] : 1.055F * std::pow(linear[i], 1 / 2.4F) - 0.055F;
  });
  return {{input(linear), output(encoded, {3e-6})}, {n}};
}

Workload haversine(Inputs& inputs) {
  const std::array<float, 2> origin{0.9F, 0.2F};
  const unsigned n = inputs.size(1 << 19, 1024, 8 << 20);
  const auto places = inputs.reals(2 * n, -1.2, 1.2);
  const auto distances = tabulate<float>(n, [&](size_t i) {
    const double latitude = places[2 * i];
    return std::acos(std::sin(latitude) * std::sin(double{origin[0]}) +
                     std::cos(latitude) * std::cos(double{origin[0]}) *
                         std::cos(double{places[2 * i + 1]} - origin[1]));
  });
  return {{input(places), value(origin), output(distances, {1e-5})}, {n}};
}

Workload fourier_sum(Inputs& inputs) {
  const unsigned n = inputs.size(4096, 128, 1 << 17);
  const unsigned count = inputs.size(512, 20, 256);
  const auto samples = inputs.reals(2 * count, -1, 1);
  const auto position = inputs.reals(n, -8, 8);
  std::vector<float> real(n);
  std::vector<float> imaginary(n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t k = 0; k < count; ++k) {
      const float phase = 2 * pi * samples[2 * k] * position[i];
      real[i] += samples[2 * k + 1] * std::cos(phase);
      imaginary[i] += samples[2 * k + 1] * std::sin(phase);
    }
  }
  return {{input(samples), value(count), input(position), output(real, {5e-4}), output(imaginary, {5e-4})},
          {n},
          {64}};
}

Workload box_muller(Inputs& inputs) {
  const unsigned n = inputs.size(1 << 19, 1000, 8 << 20);
  const auto u = inputs.reals<double>(n, 1e-9, 1);
  const auto v = inputs.reals<double>(n);
  std::vector<double> normal(2 * n);
  for (size_t i = 0; i < n; ++i) {
    const double radius = std::sqrt(-2 * std::log(u[i]));
    normal[2 * i] = radius * std::cos(2 * pi * v[i]);
    normal[2 * i + 1] = radius * std::sin(2 * pi * v[i]);
  }
  return {{input(u), input(v), output(normal, {1e-13})}, {n}};
}

Workload reaction_rates(Inputs& inputs) {
  constexpr double factor = 38.7;
  constexpr double exponent = 2.7;
  constexpr double activation = 3150;
  const unsigned n = inputs.size(500'000, 1000, 8'000'000);
  const auto temperature = inputs.reals<double>(n, 300, 3000);
  const auto rate = tabulate<double>(n, [&](size_t i) {
    return factor * std::pow(temperature[i], exponent) * std::exp(-activation / temperature[i]);
  });
  return {{input(temperature), output(rate, {1e-13}), value(factor), value(exponent), value(activation),
           value(n)},
          {round_up(n, 256)},
          {256}};
}

}  // namespace

Family math_family() {
  return {"math",
          {{"black_scholes", black_scholes},
           {"srgb_encode", srgb_encode},
           {"haversine", haversine},
           {"fourier_sum", fourier_sum}}};
}

Family doubles_family() {
  return {
      "doubles", {{"box_muller", box_muller}, {"reaction_rates", reaction_rates}}, Family::Needs::doubles};
}

}  // namespace tandem::bench
