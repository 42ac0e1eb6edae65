// The start of a pipe's memory, which a ring of packets follows. Read by the runtime as C++ and by kernel-lib as
// OpenCL C. It is part of the contract in cpu_abi.hpp: a change here raises abi_version.
#pragma once

#ifndef __OPENCL_C_VERSION__
namespace tandem {
#endif

// Positions count packets modulo 2^32. Each end has its own cache lines.
struct __attribute__((aligned(128))) PipeEnd {
  unsigned open_reservations;  // these two change together, as one word
  unsigned reserved_up_to;
  unsigned committed_up_to;
};

struct PipeHeader {
  unsigned packet_bytes;
  unsigned max_packets;
  unsigned ring_mask;  // the ring has a power of two of packets, so that positions may wrap
  struct PipeEnd reading;
  struct PipeEnd writing;
};

#ifndef __OPENCL_C_VERSION__
}  // namespace tandem
#endif
