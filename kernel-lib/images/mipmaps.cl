// cl_khr_mipmap_image and its writes. A level gets a descriptor of its own, and is then an image like any other.
#define SPACE private
#include "colours.h"

HELPER struct ImageDescriptor level_of(Argument image, Shape shape, int level) {
  struct ImageDescriptor d = {.channel_order = image->channel_order, .channel_type = image->channel_type,
                              .channel_bytes = image->channel_bytes, .pixel_bytes = image->pixel_bytes,
                              .width = image->width, .height = image->height, .slices = image->slices,
                              .row_pitch = image->row_pitch, .slice_pitch = image->slice_pitch,
                              .pixels = image->pixels, .srgb = image->srgb};
#pragma nounroll
  for (; level > 0; --level) {
    d.pixels += d.slices * d.slice_pitch;
    d.width = max(d.width / 2, 1);
    d.height = max(d.height / 2, 1);
    if (shape == volume) d.slices = max(d.slices / 2, 1);
    d.row_pitch = d.width * (size_t)d.pixel_bytes;
    d.slice_pitch = d.height * d.row_pitch;
  }
  return d;
}

// NaN gives the least.
HELPER float bounded(Argument image, uint sampler, float lod) {
  const float least = (float)(sampler >> least_level_shift & last_level_code) / level_steps;
  const float greatest = (float)(last_level_code - (sampler >> greatest_level_shift)) / level_steps;
  return fmin(fmax(lod, least), fmin(greatest, image->levels - 1));
}

HELPER int nearest_level(float lod) { return (int)ceil(lod - 0.5f); }

HELPER float detail(Argument image, float3 along_x, float3 along_y) {
  const float3 size = (float3)(image->width, image->height, image->slices);
  return log2(fmax(length(along_x * size), length(along_y * size)));
}

HELPER float4 sample_float(Argument image, uint sampler, Shape shape, float3 at, float lod) {
  lod = bounded(image, sampler, lod);
  const int first = sampler & blends_levels ? (int)lod : nearest_level(lod);
  const float weight = sampler & blends_levels ? lod - first : 0;
  struct ImageDescriptor level = level_of(image, shape, first);
  const float4 colour = __tandem_image_sample_float(&level, sampler, shape, at);
  if (weight == 0) return colour;
  level = level_of(image, shape, first + 1);
  return mix(colour, __tandem_image_sample_float(&level, sampler, shape, at), weight);
}

#define SAMPLE_INTEGERS(T)                                                                                 \
  HELPER T##4 sample_##T(Argument image, uint sampler, Shape shape, float3 at, float lod) {                \
    const struct ImageDescriptor level = level_of(image, shape, nearest_level(bounded(image, sampler, lod))); \
    return __tandem_image_sample_##T(&level, sampler, shape, at);                                          \
  }
SAMPLE_INTEGERS(int)
SAMPLE_INTEGERS(uint)

// A gradient has no component for layers.
#define GRADIENT_line float
#define GRADIENT_line_array float
#define GRADIENT_plane float2
#define GRADIENT_plane_array float2
#define GRADIENT_volume float4
HELPER float3 in_space(float gradient) { return (float3)(gradient, 0, 0); }
HELPER float3 in_space(float2 gradient) { return (float3)(gradient, 0); }
HELPER float3 in_space(float4 gradient) { return gradient.xyz; }

#define LEVELS(type, N, shape, coordinates, suffix, T, R, seen)                                                \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, float##N c, float lod) {               \
    return seen(sample_##T(__tandem_unwrap(image), __tandem_unwrap(sampler), shape, (float3)coordinates, lod)); \
  }                                                                                                            \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, float##N c, GRADIENT_##shape along_x,  \
                               GRADIENT_##shape along_y) {                                                     \
    const float lod = detail(__tandem_unwrap(image), in_space(along_x), in_space(along_y));                    \
    return seen(sample_##T(__tandem_unwrap(image), __tandem_unwrap(sampler), shape, (float3)coordinates, lod)); \
  }                                                                                                            \
  LEVEL_WRITE(write_only, type, N, shape, coordinates, suffix, T, R)                                           \
  LEVEL_WRITE(read_write, type, N, shape, coordinates, suffix, T, R)

#define LEVEL_WRITE(access, type, N, shape, coordinates, suffix, T, R)                 \
  BUILTIN void write_image##suffix(access type image, int##N c, int lod, R colour) {   \
    if (lod < 0 || lod >= __tandem_unwrap(image)->levels) return;                      \
    const struct ImageDescriptor level = level_of(__tandem_unwrap(image), shape, lod); \
    __tandem_image_write_##T(&level, (int3)coordinates, full(colour));                 \
  }

#define COLOUR_LEVELS(...) FOR_COLOURS(LEVELS, __VA_ARGS__)
#define DEPTH_LEVELS(...) LEVELS(__VA_ARGS__, f, float, float, depth)
SAMPLED_IMAGES(COLOUR_LEVELS)
DEPTH_IMAGES(DEPTH_LEVELS)
