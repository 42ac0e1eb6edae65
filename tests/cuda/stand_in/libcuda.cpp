// A stand-in for libcuda.so.1, with one small GPU. Like the real one, it runs commands later than it takes
// them, refuses calls with no current context, and never recovers from a fault. STAND_IN_MEMORY is the size
// of its memory in bytes.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "controls.hpp"
#include "devices/cuda/library.hpp"
#include "interpreter.hpp"

using namespace tandem::cuda;
using namespace tandem::stand_in;

namespace {

using Operation = std::function<void()>;
using Clock = std::chrono::steady_clock;

}  // namespace

struct tandem::cuda::OpaqueGraph {
  std::vector<Operation> operations;
};
struct tandem::cuda::OpaqueReplay : OpaqueGraph {};
struct tandem::cuda::OpaqueStream {
  std::deque<Operation> pending;
  std::unique_ptr<OpaqueGraph> capture;
};
struct tandem::cuda::OpaqueEvent {
  bool has_time;
  StreamHandle pending_in = nullptr;
  Clock::time_point time{};
};
struct tandem::cuda::OpaqueLink {
  std::string text;
};
struct tandem::cuda::OpaqueFunction : Kernel {
  using Kernel::Kernel;
};
struct tandem::cuda::OpaqueModule {
  OpaqueFunction function;
};

namespace {

constexpr int operations_between_queries = 4;
constexpr Result no_context = static_cast<Result>(201);
constexpr Result not_supported = static_cast<Result>(801);

struct State {
  std::mutex mutex;
  std::condition_variable_any released;
  Memory memory;
  size_t free_bytes = std::getenv("STAND_IN_MEMORY")
                          ? std::strtoul(std::getenv("STAND_IN_MEMORY"), nullptr, 10)
                          : size_t{1} << 30;
  const size_t total_bytes = free_bytes;
  std::map<std::string, size_t> calls;
  bool is_held = false;
  bool has_faulted = false;
};

State& state = *new State;  // NOLINT(bugprone-throwing-static-initialization)
thread_local int contexts = 0;

uintptr_t number(const std::byte* address) { return reinterpret_cast<uintptr_t>(address); }

// The frame of each function that needs a context. `work` gives a Result or nothing.
template <class Work>
Result in_context(Work work, const char* symbol = __builtin_FUNCTION()) {
  const std::lock_guard lock(state.mutex);
  ++state.calls[symbol];
  if (contexts == 0) return no_context;
  try {
    if (state.has_faulted) throw Fault{};
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return Result::success;
    } else {
      return work();
    }
  } catch (const Fault&) {
    state.has_faulted = true;
    return Result::illegal_address;
  }
}

void enqueue(StreamHandle stream, Operation operation) {
  if (stream->capture) return stream->capture->operations.push_back(std::move(operation));
  stream->pending.push_back(std::move(operation));
}

void run_one(StreamHandle stream) {
  if (state.is_held || stream->pending.empty()) return;
  const Operation operation = std::move(stream->pending.front());
  stream->pending.pop_front();
  operation();
}

void run_all(StreamHandle stream) {
  while (!stream->pending.empty()) {
    state.released.wait(state.mutex, [] { return !state.is_held; });
    run_one(stream);
  }
}

// Pageable memory is read before the call returns, and written too.
void copy(StreamHandle stream, uintptr_t to, uintptr_t from, size_t bytes) {
  const Memory& memory = state.memory;
  const auto is_pageable = [&](uintptr_t address) {
    return !Memory::is_on_device(address) && !memory.reaches(address, 1);
  };
  if (is_pageable(from)) {
    const std::vector<std::byte> taken(memory.for_copy(from, bytes), memory.for_copy(from, bytes) + bytes);
    enqueue(stream, [=, &memory] { std::ranges::copy(taken, memory.for_copy(to, bytes)); });
  } else {
    enqueue(stream, [=, &memory] { std::memcpy(memory.for_copy(to, bytes), memory.at(from, bytes), bytes); });
  }
  if (is_pageable(to)) run_all(stream);
}

template <class Word>
Result fill(StreamHandle stream, std::byte* to, Word word, size_t count) {
  if (number(to) % sizeof word != 0) return Result::invalid_value;
  enqueue(stream, [=] {
    std::fill_n(reinterpret_cast<Word*>(state.memory.at(number(to), count * sizeof word)), count, word);
  });
  return Result::success;
}

Result launch(const KernelCall& call, const std::function<void(Operation)>& take) {
  const auto [grid, block, shared_bytes] = call.shape;
  FunctionHandle function = call.function;
  if (!function->is_understood()) return not_supported;
  if (!function->allows(block) || block[2] > 64 || std::max(grid[1], grid[2]) > 65535 ||
      std::ranges::min(grid) == 0)
    return Result::invalid_value;
  const auto* first = static_cast<const std::byte*>(call.parameters[0]);
  take([=, parameter = std::vector(first, first + function->parameter_bytes())] {
    function->run(grid, block, parameter, state.memory);
  });
  return Result::success;
}

Result set_node(OpaqueGraph& graph, const KernelCall& call) {
  return launch(call, [&](Operation run) { graph.operations = {std::move(run)}; });
}

std::byte* new_block(size_t bytes, uintptr_t tag) {
  void* block = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  std::memset(block, 0x5a, bytes);
  const uintptr_t address = reinterpret_cast<uintptr_t>(block) | tag;
  state.memory.sizes[address] = bytes;
  return reinterpret_cast<std::byte*>(address);
}

size_t delete_block(std::byte* block) {
  std::free(state.memory.at(number(block), 0));
  return state.memory.sizes.extract(number(block)).mapped();
}

template <class T>
Result answer(T* place, T value) {
  *place = value;
  return Result::success;
}

}  // namespace

extern "C" {

// The driver's own declarations, so that the two cannot differ.
#define DECLARE(name, symbol, ...) Result symbol(__VA_ARGS__);
TANDEM_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE

void stand_in_hold(bool is_held) {
  const std::lock_guard lock(state.mutex);
  state.is_held = is_held;
  state.released.notify_all();
}

size_t stand_in_calls(const char* symbol) {
  const std::lock_guard lock(state.mutex);
  return state.calls[symbol];
}

Result cuInit(unsigned) { return state.total_bytes ? Result::success : Result::no_device; }
Result cuDriverGetVersion(int* version) { return answer(version, 13000); }
Result cuDeviceGetCount(int* count) { return answer(count, 1); }
Result cuDeviceGet(int* device, int ordinal) { return answer(device, ordinal); }
Result cuDeviceTotalMem_v2(size_t* bytes, int) { return answer(bytes, state.total_bytes); }

Result cuGetErrorString(Result result, const char** text) {
  return answer<const char*>(text, result == Result::illegal_address ? "an illegal memory access"
                                   : result == Result::no_device     ? "no device"
                                                                     : nullptr);
}

Result cuDeviceGetName(char* name, int size, int) {
  std::strncpy(name, "Stand-in", size);
  return Result::success;
}

Result cuDeviceGetAttribute(int* value, Attribute which, int) {
  switch (which) {
    case Attribute::major_version: return answer(value, 9);
    case Attribute::minor_version: return answer(value, 0);
    case Attribute::multiprocessors: return answer(value, 2);
    case Attribute::threads_per_multiprocessor: return answer(value, 512);
    case Attribute::max_shared_bytes: return answer(value, 227 << 10);
    default: return answer(value, 1 << 20);
  }
}

Result cuDevicePrimaryCtxRetain(ContextHandle* context, int) {
  const std::lock_guard lock(state.mutex);
  ++state.calls[__func__];
  return answer(context, reinterpret_cast<ContextHandle>(&state));
}

Result cuCtxPushCurrent_v2(ContextHandle context) {
  contexts += context != nullptr;
  return context ? Result::success : no_context;
}

Result cuCtxPopCurrent_v2(ContextHandle*) { return contexts-- > 0 ? Result::success : no_context; }

Result cuMemAlloc_v2(std::byte** block, size_t bytes) {
  return in_context([&] {
    if (bytes > state.free_bytes) return Result::out_of_memory;
    state.free_bytes -= bytes;
    return answer(block, new_block(bytes, Memory::device_bit));
  });
}

Result cuMemFree_v2(std::byte* block) {
  return in_context([&] { state.free_bytes += delete_block(block); });
}
Result cuMemHostAlloc(std::byte** block, size_t bytes, unsigned) {
  return in_context([&] { *block = new_block(bytes, 0); });
}
Result cuMemFreeHost(std::byte* block) {
  return in_context([&] { delete_block(block); });
}

Result cuMemHostRegister_v2(std::byte* start, size_t bytes, unsigned) {
  return in_context([&] {
    if (state.memory.reaches(number(start), 1) || state.memory.reaches(number(start) + bytes - 1, 1))
      return Result::already_registered;
    state.memory.sizes[number(start)] = bytes;
    return Result::success;
  });
}

Result cuMemHostUnregister(std::byte* start) {
  return in_context([&] { state.memory.sizes.erase(number(start)); });
}

Result cuMemcpyAsync(std::byte* to, const std::byte* from, size_t bytes, StreamHandle stream) {
  return in_context([&] { copy(stream, number(to), number(from), bytes); });
}

Result cuMemcpy2DAsync_v2(const Copy2d* rows, StreamHandle stream) {
  return in_context([&] {
    if (std::min(rows->to.pitch, rows->from.pitch) < rows->width) return Result::invalid_value;
    for (size_t y = 0; y < rows->height; ++y)
      copy(stream, number(rows->to.address) + y * rows->to.pitch,
           number(rows->from.address) + y * rows->from.pitch, rows->width);
    return Result::success;
  });
}

Result cuMemsetD8Async(std::byte* to, unsigned char word, size_t count, StreamHandle stream) {
  return in_context([&] { return fill(stream, to, word, count); });
}
Result cuMemsetD16Async(std::byte* to, unsigned short word, size_t count, StreamHandle stream) {
  return in_context([&] { return fill(stream, to, word, count); });
}
Result cuMemsetD32Async(std::byte* to, unsigned word, size_t count, StreamHandle stream) {
  return in_context([&] { return fill(stream, to, word, count); });
}

// Its machine code is the PTX itself.
Result cuLinkCreate_v2(unsigned, const JitOption*, void**, LinkHandle* link) {
  return in_context([&] { *link = new OpaqueLink; });
}
Result cuLinkAddData_v2(LinkHandle link, int, const char* text, size_t, const char*, unsigned,
                        const JitOption*, void**) {
  return in_context([&] { link->text = text; });
}
Result cuLinkComplete(LinkHandle link, const char** code, size_t* bytes) {
  return in_context([&] {
    *code = link->text.c_str();
    *bytes = link->text.size();
  });
}
Result cuLinkDestroy(LinkHandle link) {
  return in_context([&] { delete link; });
}
Result cuModuleLoadData(ModuleHandle* module, const char* code) {
  return in_context([&] { *module = new OpaqueModule{OpaqueFunction(code)}; });
}
Result cuModuleUnload(ModuleHandle module) {
  return in_context([&] { delete module; });
}
Result cuModuleGetFunction(FunctionHandle* function, ModuleHandle module, const char*) {
  return in_context([&] { *function = &module->function; });
}
Result cuModuleGetGlobal_v2(std::byte**, size_t*, ModuleHandle, const char*) { return not_supported; }
Result cuFuncGetAttribute(int* value, FunctionAttribute, FunctionHandle) {
  return in_context([&] { *value = 0; });
}
Result cuFuncSetAttribute(FunctionHandle, FunctionAttribute, int) {
  return in_context([] {});
}

Result cuLaunchKernel(FunctionHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned, StreamHandle stream,
                      void** parameters, void**) {
  return in_context([&] {
    const KernelCall call{function, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, 0}, parameters};
    return launch(call, [&](Operation run) { enqueue(stream, std::move(run)); });
  });
}

Result cuStreamCreate(StreamHandle* stream, unsigned) {
  return in_context([&] { *stream = new OpaqueStream; });
}
Result cuStreamDestroy_v2(StreamHandle stream) {
  return in_context([&] { delete stream; });
}
Result cuStreamSynchronize(StreamHandle stream) {
  return in_context([&] { run_all(stream); });
}

Result cuStreamQuery(StreamHandle stream) {
  return in_context([&] {
    for (int i = 0; i < operations_between_queries; ++i) run_one(stream);
    return stream->pending.empty() ? Result::success : Result::not_ready;
  });
}

Result cuStreamWriteValue32_v2(StreamHandle stream, std::byte* address, unsigned word, unsigned) {
  return in_context([&] {
    enqueue(stream, [=] {
      std::atomic_ref(*reinterpret_cast<unsigned*>(state.memory.at(number(address), sizeof word))) = word;
    });
  });
}

Result cuEventCreate(EventHandle* event, unsigned flags) {
  return in_context([&] { *event = new OpaqueEvent{flags != event_without_time}; });
}
Result cuEventDestroy_v2(EventHandle event) {
  return in_context([&] { delete event; });
}

Result cuEventRecord(EventHandle event, StreamHandle stream) {
  return in_context([&] {
    event->pending_in = stream;
    enqueue(stream, [event] { *event = {event->has_time, nullptr, Clock::now()}; });
  });
}

Result cuEventSynchronize(EventHandle event) {
  return in_context([&] {
    if (event->pending_in) run_all(event->pending_in);
  });
}

Result cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  return in_context([&] {
    if (!start->has_time || !end->has_time || start->pending_in || end->pending_in)
      return Result::invalid_value;
    return answer(milliseconds, std::chrono::duration<float, std::milli>(end->time - start->time).count());
  });
}

Result cuStreamBeginCapture_v2(StreamHandle stream, int) {
  return in_context([&] { stream->capture = std::make_unique<OpaqueGraph>(); });
}
Result cuStreamEndCapture(StreamHandle stream, GraphHandle* graph) {
  return in_context([&] { *graph = stream->capture.release(); });
}
// One that is made by hand has a single node.
Result cuGraphCreate(GraphHandle* graph, unsigned) {
  return in_context([&] { *graph = new OpaqueGraph; });
}
Result cuGraphAddKernelNode_v2(NodeHandle*, GraphHandle graph, const NodeHandle*, size_t,
                               const KernelCall* call) {
  return in_context([&] { return set_node(*graph, *call); });
}
Result cuGraphExecKernelNodeSetParams_v2(ReplayHandle replay, NodeHandle, const KernelCall* call) {
  return in_context([&] { return set_node(*replay, *call); });
}
Result cuGraphDestroy(GraphHandle graph) {
  return in_context([&] { delete graph; });
}
Result cuGraphInstantiateWithFlags(ReplayHandle* replay, GraphHandle graph, unsigned long long) {
  return in_context([&] { *replay = new OpaqueReplay{*graph}; });
}
Result cuGraphExecDestroy(ReplayHandle replay) {
  return in_context([&] { delete replay; });
}
Result cuGraphLaunch(ReplayHandle replay, StreamHandle stream) {
  return in_context([&] {
    for (const Operation& operation : replay->operations) enqueue(stream, operation);
  });
}

}  // extern "C"
