// read_image and write_image, for each kind of image and access.
#include "image.h"

// `R` is the type that a kernel sees, and `part` takes it from a colour.
#define SAMPLED_READS(type, N, shape, coordinates, suffix, T, R, part)                                  \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, float##N c) {                   \
    return __tandem_image_sample_##T(__tandem_unwrap(image), __tandem_unwrap(sampler), shape,           \
                                     (float3)coordinates) part;                                         \
  }                                                                                                     \
  BUILTIN R read_image##suffix(read_only type image, sampler_t sampler, int##N c) {                     \
    return __tandem_image_pick_##T(__tandem_unwrap(image), __tandem_unwrap(sampler), shape,             \
                                   (int3)coordinates) part;                                             \
  }

#define READ(access, type, N, coordinates, suffix, T, R, part)                            \
  BUILTIN R read_image##suffix(access type image, int##N c) {                             \
    return __tandem_image_read_##T(__tandem_unwrap(image), (int3)coordinates, true) part; \
  }

#define WRITE(access, type, N, coordinates, suffix, T, R)                              \
  BUILTIN void write_image##suffix(access type image, int##N c, R colour) {            \
    __tandem_image_write_##T(__tandem_unwrap(image), (int3)coordinates, (T##4)colour); \
  }

#define DIRECT_ACCESSES(type, N, shape, coordinates, suffix, T, R, part) \
  READ(read_only, type, N, coordinates, suffix, T, R, part)              \
  READ(read_write, type, N, coordinates, suffix, T, R, part)             \
  WRITE(write_only, type, N, coordinates, suffix, T, R)                  \
  WRITE(read_write, type, N, coordinates, suffix, T, R)

#define FOR_COLOURS(DEFINE, ...)            \
  DEFINE(__VA_ARGS__, f, float, float4, )   \
  DEFINE(__VA_ARGS__, i, int, int4, )       \
  DEFINE(__VA_ARGS__, ui, uint, uint4, )

#define COLOUR_SAMPLING(...) FOR_COLOURS(SAMPLED_READS, __VA_ARGS__)
#define COLOUR_ACCESS(...) FOR_COLOURS(DIRECT_ACCESSES, __VA_ARGS__)
#define DEPTH_ACCESS(...)                          \
  SAMPLED_READS(__VA_ARGS__, f, float, float, .x) \
  DIRECT_ACCESSES(__VA_ARGS__, f, float, float, .x)

SAMPLED_IMAGES(COLOUR_SAMPLING)
COLOUR_IMAGES(COLOUR_ACCESS)
DEPTH_IMAGES(DEPTH_ACCESS)
