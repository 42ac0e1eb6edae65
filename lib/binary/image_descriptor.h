// What a CPU kernel knows of an image. Read by the runtime as C++ and by kernel-lib as OpenCL C.
// It is part of the contract in cpu_abi.hpp: a change here raises abi_version.
#pragma once

#ifdef __OPENCL_C_VERSION__
#define TANDEM_GLOBAL global
#else
#include <cstddef>
#define TANDEM_GLOBAL
namespace tandem::cpu {
#endif

// For each 8-bit sRGB code: its linear value, and the least linear value that rounds to it.
struct SrgbTables {
  float linear[256];
  float threshold[256];
};

// The layers of both kinds of array are slices. A dimension that the image lacks has size 1. The levels of
// a mipmap follow each other without gaps. A packed format counts as one channel.
struct ImageDescriptor {
  unsigned channel_order;
  unsigned channel_type;
  unsigned channel_bytes;
  unsigned pixel_bytes;
  int width;
  int height;
  int slices;
#if __SIZEOF_POINTER__ == 8
  int levels;  // where it moves no other field
#endif
  size_t row_pitch;
  size_t slice_pitch;
  TANDEM_GLOBAL unsigned char* pixels;
  TANDEM_GLOBAL const struct SrgbTables* srgb;  // null unless the image is sRGB
#if __SIZEOF_POINTER__ == 4
  int levels;
#endif
};

// The 32-bit words at the descriptor's start that are worth compiling a kernel for.
enum { image_format_words = 4 };

// What a sampler says of mipmaps, above the bits of OpenCL C. The bounds count steps of a level, the greatest one down
// from the last code, so that zeros are the defaults.
enum {
  blends_levels = 0x40,
  level_steps = 256,
  last_level_code = 0xfff,
  least_level_shift = 8,
  greatest_level_shift = 20
};

#ifndef __OPENCL_C_VERSION__
}  // namespace tandem::cpu
#endif
#undef TANDEM_GLOBAL
