// The part of NVIDIA's driver API that we use. libcuda is opened at run time, so no toolkit is needed to
// build.
#pragma once

#include <array>
#include <cstddef>

namespace tandem::cuda {

enum class Result : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  no_device = 100,
  invalid_ptx = 218,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  already_registered = 712,
};

enum class Attribute : int {
  clock_khz = 13,
  multiprocessors = 16,
  l2_bytes = 38,
  threads_per_multiprocessor = 39,
  major_version = 75,
  minor_version = 76,
  keeps_pinned_addresses = 91,
  max_shared_bytes = 97,
};

enum class FunctionAttribute : int { private_bytes = 3, max_dynamic_shared_bytes = 8 };
enum class JitOption : int { error_log = 5, error_log_bytes = 6 };

using ContextHandle = struct OpaqueContext*;
using EventHandle = struct OpaqueEvent*;
using FunctionHandle = struct OpaqueFunction*;
using GraphHandle = struct OpaqueGraph*;
using LinkHandle = struct OpaqueLink*;
using ModuleHandle = struct OpaqueModule*;
using NodeHandle = struct OpaqueNode*;
using ReplayHandle = struct OpaqueReplay*;
using StreamHandle = struct OpaqueStream*;

inline constexpr unsigned non_blocking_stream = 1;
inline constexpr unsigned event_without_time = 2;
inline constexpr unsigned portable_and_mapped = 3;
inline constexpr int relaxed_capture = 2;
inline constexpr int ptx_input = 1;

struct Copy2d {
  struct Side {
    size_t x = 0;
    size_t y = 0;
    int kind = 4;  // the address tells
    void* host = nullptr;
    std::byte* address = nullptr;
    void* array = nullptr;
    size_t pitch = 0;
  };
  Side from;
  Side to;
  size_t width = 0;
  size_t height = 0;
};

// A kernel's node in a graph.
struct KernelCall {
  struct Shape {
    std::array<unsigned, 3> grid;
    std::array<unsigned, 3> block;
    unsigned shared_bytes;
    bool operator==(const Shape&) const = default;
  };
  FunctionHandle function;
  Shape shape;
  void** parameters;
  void* unused[3] = {};
};

// X(our name, the symbol, its parameters). Addresses on the device are spelled as pointers.
#define TANDEM_CUDA_FUNCTIONS(X)                                                                        \
  X(init, cuInit, unsigned)                                                                             \
  X(driver_version, cuDriverGetVersion, int*)                                                           \
  X(error_text, cuGetErrorString, Result, const char**)                                                 \
  X(device_count, cuDeviceGetCount, int*)                                                               \
  X(get_device, cuDeviceGet, int*, int)                                                                 \
  X(device_name, cuDeviceGetName, char*, int, int)                                                      \
  X(device_attribute, cuDeviceGetAttribute, int*, Attribute, int)                                       \
  X(device_memory, cuDeviceTotalMem_v2, size_t*, int)                                                   \
  X(retain_context, cuDevicePrimaryCtxRetain, ContextHandle*, int)                                      \
  X(push_context, cuCtxPushCurrent_v2, ContextHandle)                                                   \
  X(pop_context, cuCtxPopCurrent_v2, ContextHandle*)                                                    \
  X(allocate, cuMemAlloc_v2, std::byte**, size_t)                                                       \
  X(free, cuMemFree_v2, std::byte*)                                                                     \
  X(allocate_host, cuMemHostAlloc, std::byte**, size_t, unsigned)                                       \
  X(free_host, cuMemFreeHost, std::byte*)                                                               \
  X(pin, cuMemHostRegister_v2, std::byte*, size_t, unsigned)                                            \
  X(unpin, cuMemHostUnregister, std::byte*)                                                             \
  X(copy, cuMemcpyAsync, std::byte*, const std::byte*, size_t, StreamHandle)                            \
  X(copy_2d, cuMemcpy2DAsync_v2, const Copy2d*, StreamHandle)                                           \
  X(fill_8, cuMemsetD8Async, std::byte*, unsigned char, size_t, StreamHandle)                           \
  X(fill_16, cuMemsetD16Async, std::byte*, unsigned short, size_t, StreamHandle)                        \
  X(fill_32, cuMemsetD32Async, std::byte*, unsigned, size_t, StreamHandle)                              \
  X(create_link, cuLinkCreate_v2, unsigned, const JitOption*, void**, LinkHandle*)                      \
  X(add_to_link, cuLinkAddData_v2, LinkHandle, int, const char*, size_t, const char*, unsigned,         \
    const JitOption*, void**)                                                                           \
  X(complete_link, cuLinkComplete, LinkHandle, const char**, size_t*)                                   \
  X(destroy_link, cuLinkDestroy, LinkHandle)                                                            \
  X(load_module, cuModuleLoadData, ModuleHandle*, const char*)                                          \
  X(unload_module, cuModuleUnload, ModuleHandle)                                                        \
  X(find_function, cuModuleGetFunction, FunctionHandle*, ModuleHandle, const char*)                     \
  X(find_variable, cuModuleGetGlobal_v2, std::byte**, size_t*, ModuleHandle, const char*)               \
  X(function_attribute, cuFuncGetAttribute, int*, FunctionAttribute, FunctionHandle)                    \
  X(set_function_attribute, cuFuncSetAttribute, FunctionHandle, FunctionAttribute, int)                 \
  X(launch, cuLaunchKernel, FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, StreamHandle, void**, void**)                                                             \
  X(create_stream, cuStreamCreate, StreamHandle*, unsigned)                                             \
  X(destroy_stream, cuStreamDestroy_v2, StreamHandle)                                                   \
  X(query_stream, cuStreamQuery, StreamHandle)                                                          \
  X(await_stream, cuStreamSynchronize, StreamHandle)                                                    \
  X(write_word, cuStreamWriteValue32_v2, StreamHandle, std::byte*, unsigned, unsigned)                  \
  X(create_event, cuEventCreate, EventHandle*, unsigned)                                                \
  X(destroy_event, cuEventDestroy_v2, EventHandle)                                                      \
  X(record_event, cuEventRecord, EventHandle, StreamHandle)                                             \
  X(await_event, cuEventSynchronize, EventHandle)                                                       \
  X(milliseconds_between, cuEventElapsedTime, float*, EventHandle, EventHandle)                         \
  X(begin_capture, cuStreamBeginCapture_v2, StreamHandle, int)                                          \
  X(end_capture, cuStreamEndCapture, StreamHandle, GraphHandle*)                                        \
  X(create_graph, cuGraphCreate, GraphHandle*, unsigned)                                                \
  X(add_node, cuGraphAddKernelNode_v2, NodeHandle*, GraphHandle, const NodeHandle*, size_t,             \
    const KernelCall*)                                                                                  \
  X(update_node, cuGraphExecKernelNodeSetParams_v2, ReplayHandle, NodeHandle, const KernelCall*)        \
  X(destroy_graph, cuGraphDestroy, GraphHandle)                                                         \
  X(instantiate, cuGraphInstantiateWithFlags, ReplayHandle*, GraphHandle, unsigned long long)           \
  X(replay, cuGraphLaunch, ReplayHandle, StreamHandle)                                                  \
  X(destroy_replay, cuGraphExecDestroy, ReplayHandle)

struct Library {
#define TANDEM_MEMBER(name, symbol, ...) Result (*name)(__VA_ARGS__);
  TANDEM_CUDA_FUNCTIONS(TANDEM_MEMBER)
#undef TANDEM_MEMBER
};

// Opens and starts it on first use. Fails with CL_DEVICE_NOT_FOUND.
const Library& api();

// Fails with CL_OUT_OF_RESOURCES. `attempt` completes "the GPU could not ...".
void check(Result result, const char* attempt);

}  // namespace tandem::cuda
