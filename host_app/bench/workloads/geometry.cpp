#include <algorithm>
#include <cmath>

#include "bench/workload.hpp"

namespace tandem::bench {
namespace {

struct Float4 {
  float x, y, z, w;
};

float dot(Float4 a, Float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Float4 operator-(Float4 a, Float4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Float4 operator*(float scale, Float4 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
Float4 normalize(Float4 a) { return 1 / std::sqrt(dot(a, a)) * a; }

// With x, y and z in a cube of this side around the point (0, 0, depth), and w in [0.1, 0.6).
std::vector<Float4> scatter(Inputs& inputs, size_t count, float side, float depth) {
  const auto r = inputs.reals(4 * count, -0.5, 0.5);
  return tabulate<Float4>(count, [&](size_t i) {
    return Float4{side * r[4 * i], side * r[4 * i + 1], side * r[4 * i + 2] + depth,
                  r[4 * i + 3] / 2 + 0.35F};
  });
}

Workload nbody(Inputs& inputs) {
  constexpr float softening = 0.01F;
  const unsigned n = inputs.size(4096, 256, 16384);
  const auto bodies = scatter(inputs, n, 20, 0);
  std::vector<float> accelerations;
  for (const Float4& body : bodies) {
    Float4 sum{};
    for (const Float4& other : bodies) {
      const Float4 away = body - other;
      const float squared = dot(away, away) + softening;
      sum = sum - other.w / (squared * std::sqrt(squared)) * away;
    }
    accelerations.insert(accelerations.end(), {sum.x, sum.y, sum.z, 0});
  }
  return {{input(bodies), output(accelerations, {2e-4}), value(n), value(softening)}, {n}};
}

Workload nbody_tiled(Inputs& inputs) {
  constexpr size_t group = 128;
  Workload workload = nbody(inputs);
  workload.arguments.push_back(local(group * sizeof(Float4)));
  workload.local_size = {group};
  return workload;
}

float shade(Float4 ray, const std::vector<Float4>& spheres) {
  float nearest = INFINITY;
  const Float4* hit = nullptr;
  for (const Float4& sphere : spheres) {
    const float along = dot(sphere, ray);
    const float discriminant = along * along - dot(sphere, sphere) + sphere.w * sphere.w;
    const float distance = discriminant < 0 ? INFINITY : along - std::sqrt(discriminant);
    if (distance < nearest) {
      nearest = distance;
      hit = &sphere;
    }
  }
  return hit == nullptr ? 0 : 0.1F + std::max(dot(normalize(nearest * ray - *hit), {0, 0.6F, -0.8F}), 0.0F);
}

Workload ray_spheres(Inputs& inputs) {
  constexpr unsigned count = 48;
  const unsigned size = inputs.size(640, 64, 2560);
  const auto spheres = scatter(inputs, count, 5, 6);
  const auto brightness = tabulate<float>(size, size, [&](float x, float y) {
    return shade(normalize({x / size - 0.5F, y / size - 0.5F, 1}), spheres);
  });
  return {{input(spheres), value(count), output(brightness, {.error = 2e-3, .misses = 1e-3}), value(size)},
          {size, size},
          {8, 8}};
}

Workload particles_step(Inputs& inputs) {
  constexpr size_t fields = 7;  // position, velocity, drag
  constexpr float dt = 0.01F;
  const unsigned n = inputs.size(750'000, 1000, 4'000'000);
  const auto before = inputs.reals(fields * n, -1, 3);
  auto after = before;
  for (auto p = after.begin(); p != after.end(); p += fields) {
    p[4] -= 9.81F * dt;
    if (p[1] < 0) p[4] = std::abs(p[4]);
    for (int axis = 0; axis < 3; ++axis) {
      p[3 + axis] *= 1 - p[6] * dt;
      p[axis] += p[3 + axis] * dt;
    }
  }
  return {{input(before), output(after, {1e-6}), value(dt), value(n)}, {round_up(n, 64)}, {64}};
}

// Whole coordinates keep the sums exact, so that ties fall the same way everywhere.
Workload kmeans_assign(Inputs& inputs) {
  constexpr unsigned clusters = 16;
  constexpr unsigned features = 12;
  const unsigned n = inputs.size(1 << 17, 500, 2 << 20);
  const auto points = inputs.integers<float>(n * features, 256);
  const auto centres = inputs.integers<float>(clusters * features, 256);
  const auto membership = tabulate<int32_t>(n, [&](size_t point) {
    float squares[clusters] = {};
    for (size_t c = 0; c < clusters; ++c) {
      for (size_t f = 0; f < features; ++f) {
        const float difference = points[point * features + f] - centres[c * features + f];
        squares[c] += difference * difference;
      }
    }
    return std::min_element(squares, squares + clusters) - squares;
  });
  return {{input(points), input(centres), output(membership), value(clusters), value(features)}, {n}};
}

}  // namespace

Family geometry_family() {
  return {"geometry",
          {{"nbody", nbody},
           {"nbody_tiled", nbody_tiled},
           {"ray_spheres", ray_spheres},
           {"particles_step", particles_step},
           {"kmeans_assign", kmeans_assign}}};
}

}  // namespace tandem::bench
