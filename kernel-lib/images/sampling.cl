// Applies a sampler: from coordinates to the pixels that they address, and their blend.
// No coordinate, not even NaN, leads to an access outside the image.
#define SPACE TYPE
#include "image.h"

static uint addressing(uint sampler) { return sampler & 0xe; }
static bool has_border(uint sampler) { return addressing(sampler) == CLK_ADDRESS_CLAMP; }

// The repeating modes are defined for normalized coordinates only. With others they clamp to the edge.
static bool repeats(uint sampler, uint mode) {
  return (sampler & CLK_NORMALIZED_COORDS_TRUE) && addressing(sampler) == mode;
}

static float to_pixels(float s, int size, uint sampler) {
  if (repeats(sampler, CLK_ADDRESS_REPEAT)) s -= floor(s);
  if (repeats(sampler, CLK_ADDRESS_MIRRORED_REPEAT)) s = fabs(s - 2.0f * rint(0.5f * s));
  return sampler & CLK_NORMALIZED_COORDS_TRUE ? s * size : s;
}

// NaN gives `low`.
static float limit(float u, int low, int high) {
  u = u > low ? u : low;
  return u < high ? u : high;
}

// When the image repeats, `i` is at most one step outside it.
static int confine(int i, int size, uint sampler) {
  if (has_border(sampler)) return i;
  if (repeats(sampler, CLK_ADDRESS_REPEAT)) return i < 0 ? i + size : i >= size ? i - size : i;
  return clamp(i, 0, size - 1);
}

static int nearest_index(float s, int size, uint sampler) {
  return confine((int)floor(limit(to_pixels(s, size, sampler), -1, size)), size, sampler);
}

static bool has_rows(Shape shape) { return shape != line && shape != line_array; }
static bool has_layers(Shape shape) { return shape == line_array || shape == plane_array; }

static int layer(Image image, Shape shape, float w) {
  return has_layers(shape) ? (int)rint(limit(w, 0, image->slices - 1)) : 0;
}

static int3 nearest_pixel(Image image, uint sampler, Shape shape, float3 at) {
  return (int3)(nearest_index(at.x, image->width, sampler),
                has_rows(shape) ? nearest_index(at.y, image->height, sampler) : 0,
                shape == volume ? nearest_index(at.z, image->slices, sampler) : layer(image, shape, at.z));
}

// Two neighbours along one axis, and the weight of the second.
typedef struct {
  int first;
  int second;
  float weight;
} Taps;

static Taps linear_taps(float s, int size, uint sampler) {
  float u = limit(to_pixels(s, size, sampler) - 0.5f, -1, size);
  float whole = floor(u);
  return (Taps){confine((int)whole, size, sampler), confine((int)whole + 1, size, sampler), u - whole};
}

static float4 blend(float4 first, float4 second, float weight) {
  return mad(second, (float4)weight, first * (1.0f - weight));
}

static float4 blend_row(Image image, uint sampler, Taps x, int y, int z) {
  return blend(__tandem_image_read_float(image, (int3)(x.first, y, z), has_border(sampler)),
               __tandem_image_read_float(image, (int3)(x.second, y, z), has_border(sampler)), x.weight);
}

// The slices take turns in a loop, which halves the code of a volume's filter.
static float4 filter_linear(Image image, uint sampler, Shape shape, float3 at) {
  Taps x = linear_taps(at.x, image->width, sampler);
  Taps y = has_rows(shape) ? linear_taps(at.y, image->height, sampler) : (Taps){0};
  Taps z = shape == volume ? linear_taps(at.z, image->slices, sampler)
                           : (Taps){.first = layer(image, shape, at.z)};
  float4 first_slice = 0.0f;
#pragma nounroll
  for (bool second = false;; second = true) {
    int slice = second ? z.second : z.first;
    float4 colour = blend_row(image, sampler, x, y.first, slice);
    if (has_rows(shape)) colour = blend(colour, blend_row(image, sampler, x, y.second, slice), y.weight);
    if (shape != volume) return colour;
    if (second) return blend(first_slice, colour, z.weight);
    first_slice = colour;
  }
}

SHARED float4 __tandem_image_sample_float(Image image, uint sampler, Shape shape, float3 at) {
  if (sampler & CLK_FILTER_LINEAR) return filter_linear(image, sampler, shape, at);
  return __tandem_image_read_float(image, nearest_pixel(image, sampler, shape, at), has_border(sampler));
}

// Integers cannot be blended.
SHARED int4 __tandem_image_sample_int(Image image, uint sampler, Shape shape, float3 at) {
  return __tandem_image_read_int(image, nearest_pixel(image, sampler, shape, at), has_border(sampler));
}

SHARED uint4 __tandem_image_sample_uint(Image image, uint sampler, Shape shape, float3 at) {
  return __tandem_image_read_uint(image, nearest_pixel(image, sampler, shape, at), has_border(sampler));
}

// Without an addressing mode, a test of the bounds is cheaper than a clamp: it keeps accesses consecutive.
static bool tests_bounds(uint sampler) {
  return has_border(sampler) || addressing(sampler) == CLK_ADDRESS_NONE;
}

static int3 picked_pixel(Image image, uint sampler, Shape shape, int3 at) {
  bool clamps = !tests_bounds(sampler);
  if (clamps) at.x = clamp(at.x, 0, image->width - 1);
  if (clamps && has_rows(shape)) at.y = clamp(at.y, 0, image->height - 1);
  if ((clamps && shape == volume) || has_layers(shape)) at.z = clamp(at.z, 0, image->slices - 1);
  return at;
}

#define PICK(T)                                                                                           \
  SHARED T##4 __tandem_image_pick_##T(Image image, uint sampler, Shape shape, int3 at) {                  \
    return __tandem_image_read_##T(image, picked_pixel(image, sampler, shape, at), tests_bounds(sampler)); \
  }
PICK(float)
PICK(int)
PICK(uint)
