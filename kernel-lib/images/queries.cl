// The size and format of an image.
#include "image.h"

// `answer` is an expression of the descriptor `d`.
#define QUERY_FOR(access, type, R, name, answer) \
  BUILTIN R get_image_##name(access type image) { \
    Image d = __tandem_unwrap(image);             \
    return answer;                                \
  }
#define QUERY(...)                   \
  QUERY_FOR(read_only, __VA_ARGS__)  \
  QUERY_FOR(write_only, __VA_ARGS__) \
  QUERY_FOR(read_write, __VA_ARGS__)

#define EVERY_IMAGE(type, ...)                      \
  QUERY(type, int, width, d->width)                 \
  QUERY(type, int, num_mip_levels, d->levels)       \
  QUERY(type, int, channel_order, d->channel_order) \
  QUERY(type, int, channel_data_type, d->channel_type)
COLOUR_IMAGES(EVERY_IMAGE)
DEPTH_IMAGES(EVERY_IMAGE)

#define PLANE(type)                   \
  QUERY(type, int, height, d->height) \
  QUERY(type, int2, dim, (int2)(d->width, d->height))
PLANE(image2d_t)
PLANE(image2d_depth_t)
PLANE(image2d_array_t)
PLANE(image2d_array_depth_t)

QUERY(image1d_array_t, size_t, array_size, d->slices)
QUERY(image2d_array_t, size_t, array_size, d->slices)
QUERY(image2d_array_depth_t, size_t, array_size, d->slices)

QUERY(image3d_t, int, height, d->height)
QUERY(image3d_t, int, depth, d->slices)
QUERY(image3d_t, int4, dim, (int4)(d->width, d->height, d->slices, 0))
