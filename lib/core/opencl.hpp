// The OpenCL headers as Tandem uses them, and the mark on what libtandem.so offers to driver modules.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS  // command buffers

#include <CL/cl.h>
#include <CL/cl_ext.h>

#define TANDEM_EXPORT __attribute__((visibility("default")))

namespace tandem {

// The build without the compiler must fit on a board, and leaves out what docs/extensions.md marks so.
#ifdef TANDEM_SMALL
inline constexpr bool is_full_build = false;
#else
inline constexpr bool is_full_build = true;
#endif

}  // namespace tandem
