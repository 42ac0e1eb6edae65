// read_image and write_image, for each kind of image and access.
#include "colours.h"

// `R` is the type that a kernel sees, and `seen` makes it from a colour of four `T`.
#define SAMPLED_READS(type, N, shape, coordinates, suffix, T, R, seen)                        \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, float##N c) {         \
    return seen(__tandem_image_sample_##T(__tandem_unwrap(image), __tandem_unwrap(sampler),   \
                                          shape, (float3)coordinates));                       \
  }                                                                                           \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, int##N c) {           \
    return seen(__tandem_image_pick_##T(__tandem_unwrap(image), __tandem_unwrap(sampler),     \
                                        shape, (int3)coordinates));                           \
  }

#define READ(access, type, N, coordinates, suffix, T, R, seen)                             \
  BUILTIN R read_image##suffix(access type image, int##N c) {                              \
    return seen(__tandem_image_read_##T(__tandem_unwrap(image), (int3)coordinates, true)); \
  }

#define WRITE(access, type, N, coordinates, suffix, T, R)                                  \
  BUILTIN void write_image##suffix(access type image, int##N c, R colour) {                \
    __tandem_image_write_##T(__tandem_unwrap(image), (int3)coordinates, full(colour));     \
  }

#define DIRECT_ACCESSES(type, N, shape, coordinates, suffix, T, R, seen) \
  READ(read_only, type, N, coordinates, suffix, T, R, seen)              \
  READ(read_write, type, N, coordinates, suffix, T, R, seen)             \
  WRITE(write_only, type, N, coordinates, suffix, T, R)                  \
  WRITE(read_write, type, N, coordinates, suffix, T, R)

#define COLOUR_SAMPLING(...) FOR_COLOURS(SAMPLED_READS, __VA_ARGS__)
#define COLOUR_ACCESS(...) FOR_COLOURS(DIRECT_ACCESSES, __VA_ARGS__)
#define DEPTH_ACCESS(...)                          \
  SAMPLED_READS(__VA_ARGS__, f, float, float, depth) \
  DIRECT_ACCESSES(__VA_ARGS__, f, float, float, depth)

SAMPLED_IMAGES(COLOUR_SAMPLING)
COLOUR_IMAGES(COLOUR_ACCESS)
DEPTH_IMAGES(DEPTH_ACCESS)
