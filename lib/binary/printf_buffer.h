// Where a GPU's kernels leave their calls of printf. Read by the runtime as C++ and by kernel-lib as OpenCL
// C. It lies in host memory, at the same address for both.
#pragma once

#ifndef __OPENCL_C_VERSION__
namespace tandem::ptx {
#endif

// Records follow it without gaps.
struct PrintfBuffer {
  unsigned long capacity;  // in bytes, for the records
  unsigned long used;      // above the capacity once a call has found no room
};

// The values follow it. Their strings, the shapes and the format lie within the record too.
struct PrintfRecord {
  unsigned long bytes;  // a multiple of 8; zero where the records end early
  unsigned long format;
  unsigned long shapes;
};

#ifndef __OPENCL_C_VERSION__
}  // namespace tandem::ptx
#endif
