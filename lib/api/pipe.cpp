// A pipe is a memory object that starts with a PipeHeader. All else is in kernel-lib/pipes.cl.
#include "api/pipe.hpp"

#include <bit>

#include "api/entry.hpp"
#include "api/info.hpp"
#include "binary/pipe_header.h"
#include "core/memory.hpp"

using namespace tandem;

namespace {

Info describe(const Memory& pipe, cl_pipe_info name) {
  require(pipe.is_pipe(), CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
  const auto& header = *reinterpret_cast<const PipeHeader*>(pipe.host());
  switch (name) {
    case CL_PIPE_PACKET_SIZE: return Info::of<cl_uint>(header.packet_bytes);
    case CL_PIPE_MAX_PACKETS: return Info::of<cl_uint>(header.max_packets);
    case CL_PIPE_PROPERTIES:
      return Info::array<cl_pipe_properties>(std::vector<cl_pipe_properties>(pipe.properties().size()));
    default: fail(CL_INVALID_VALUE, "unknown pipe query", name);
  }
}

}  // namespace

cl_mem clCreatePipe(cl_context handle, cl_mem_flags flags, cl_uint packet_bytes, cl_uint max_packets,
                    const cl_pipe_properties* properties, cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(handle);
    require(context.any_device_has("__opencl_c_pipes"), CL_INVALID_OPERATION,
            "no device of the context has pipes");
    constexpr cl_mem_flags allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    if (flags & ~allowed) fail(CL_INVALID_VALUE, "a pipe cannot have these flags", flags & ~allowed);
    require(!properties || *properties == 0, CL_INVALID_VALUE, "a pipe has no properties");
    require(packet_bytes > 0 && packet_bytes <= pipe_limits::max_packet_bytes, CL_INVALID_PIPE_SIZE,
            "the packet size is zero or above CL_DEVICE_PIPE_MAX_PACKET_SIZE");
    require(max_packets > 0 && max_packets <= pipe_limits::max_packets, CL_INVALID_PIPE_SIZE,
            "a pipe holds 1 to 2^30 packets");
    const cl_uint ring = std::bit_ceil(max_packets);
    const uint64_t bytes = sizeof(PipeHeader) + uint64_t{ring} * packet_bytes;
    require(bytes <= context.max_allocation_bytes(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the pipe is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    const auto pipe = make<Memory>(context, CL_MEM_OBJECT_PIPE, flags ? flags : allowed, bytes, nullptr,
                                   std::vector<cl_mem_properties>(properties ? 1 : 0));
    new (pipe->host()) PipeHeader{packet_bytes, max_packets, ring - 1, {}, {}};
    return hand_over(pipe);
  });
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<Memory>(pipe), name).deliver(capacity, value, size); });
}
