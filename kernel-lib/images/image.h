// What the image builtins share. They reduce every kind of image to x, y and slice, and call the few
// functions below. Format and sampler are usually known when a kernel is compiled, and the tests on them fold.
#pragma once

#include "../../lib/binary/image_descriptor.h"
#include "builtin.h"

// An argument's descriptor is constant, and that of a mipmap's level private. Some files are compiled for both.
typedef constant struct ImageDescriptor* Argument;
#ifndef SPACE
#define SPACE constant
#endif
typedef SPACE const struct ImageDescriptor* Image;
#define SHARED __attribute__((overloadable))

// Which coordinates a sampler applies to. The slice of an array is a layer, which is never filtered.
typedef enum { line, line_array, plane, plane_array, volume } Shape;

// X(type, the number of its coordinates, shape, the coordinates `c` as x, y and slice)
#define SAMPLED_IMAGES(X)                          \
  X(image1d_t, , line, (c, 0, 0))                  \
  X(image1d_array_t, 2, line_array, (c.x, 0, c.y)) \
  X(image2d_t, 2, plane, (c, 0))                   \
  X(image2d_array_t, 4, plane_array, (c.xyz))      \
  X(image3d_t, 4, volume, (c.xyz))
#define COLOUR_IMAGES(X) SAMPLED_IMAGES(X) X(image1d_buffer_t, , line, (c, 0, 0))
#define DEPTH_IMAGES(X)                \
  X(image2d_depth_t, 2, plane, (c, 0)) \
  X(image2d_array_depth_t, 4, plane_array, (c.xyz))

// OpenCL C cannot look inside its opaque types. The compiler replaces these calls by their arguments.
#define DECLARE_UNWRAP(type, ...)                 \
  BUILTIN Argument __tandem_unwrap(read_only type);  \
  BUILTIN Argument __tandem_unwrap(write_only type); \
  BUILTIN Argument __tandem_unwrap(read_write type);
COLOUR_IMAGES(DECLARE_UNWRAP)
DEPTH_IMAGES(DECLARE_UNWRAP)
BUILTIN uint __tandem_unwrap(sampler_t);

// pixels.cl. A read that may be outside the image gives the border colour there; a write outside does nothing.
SHARED float4 __tandem_image_read_float(Image image, int3 at, bool may_be_outside);
SHARED int4 __tandem_image_read_int(Image image, int3 at, bool may_be_outside);
SHARED uint4 __tandem_image_read_uint(Image image, int3 at, bool may_be_outside);
SHARED void __tandem_image_write_float(Image image, int3 at, float4 colour);
SHARED void __tandem_image_write_int(Image image, int3 at, int4 colour);
SHARED void __tandem_image_write_uint(Image image, int3 at, uint4 colour);

// sampling.cl
SHARED float4 __tandem_image_sample_float(Image image, uint sampler, Shape shape, float3 at);
SHARED int4 __tandem_image_sample_int(Image image, uint sampler, Shape shape, float3 at);
SHARED uint4 __tandem_image_sample_uint(Image image, uint sampler, Shape shape, float3 at);
SHARED float4 __tandem_image_pick_float(Image image, uint sampler, Shape shape, int3 at);
SHARED int4 __tandem_image_pick_int(Image image, uint sampler, Shape shape, int3 at);
SHARED uint4 __tandem_image_pick_uint(Image image, uint sampler, Shape shape, int3 at);
