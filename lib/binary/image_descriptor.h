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

// The layers of both kinds of array are slices. A dimension that the image lacks has size 1.
struct ImageDescriptor {
  unsigned channel_order;
  unsigned channel_type;
  unsigned pixel_bytes;
  int width;
  int height;
  int slices;
  size_t row_pitch;
  size_t slice_pitch;
  TANDEM_GLOBAL unsigned char* pixels;
  TANDEM_GLOBAL const float* srgb_to_linear;  // 256 entries, for an sRGB image
};

// The 32-bit words at the descriptor's start that are worth compiling a kernel for.
enum { image_format_words = 3 };

#ifndef __OPENCL_C_VERSION__
}  // namespace tandem::cpu
#endif
#undef TANDEM_GLOBAL
