#include "devices/cpu/thread_state.hpp"

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>

#include "binary/cpu_abi.hpp"
#include "core/error.hpp"
#include "core/host_memory.hpp"
#include "core/thread.hpp"

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>
#endif

namespace tandem::cpu {
namespace {

#if defined(__x86_64__) || defined(__i386__)
constexpr uint64_t default_mode = 0x1F80;  // MXCSR with every exception masked
constexpr uint64_t flush_bits = 0x8040;    // of results and of operands
uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(uint64_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
constexpr uint64_t default_mode = 0;
constexpr uint64_t flush_bits = 1 << 24;
uint64_t float_mode() {
  uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#elif defined(__arm__)
constexpr uint64_t default_mode = 0;
constexpr uint64_t flush_bits = 1 << 24;
uint64_t float_mode() {
  uint32_t mode = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { asm volatile("vmsr fpscr, %0" : : "r"(static_cast<uint32_t>(mode))); }
#else
#error "The CPU devices run on x86, ARM and AArch64"
#endif

constexpr size_t kept_scratch_bytes = size_t{64} << 20;
// Any thread that can call OpenCL has this much.
constexpr uint64_t modest_stack_bytes = uint64_t{8} << 10;
// For what a kernel calls: printf above all.
constexpr uint64_t stack_margin = uint64_t{64} << 10;

struct StackBounds {
  uintptr_t low = 0;
  uintptr_t high = 0;
};

StackBounds find_stack_bounds() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(low), reinterpret_cast<uintptr_t>(low) + size};
}

}  // namespace

struct Scratch::Block {
  HostMemory memory;
  uint64_t size = 0;

  static void destroy(void* block) { delete static_cast<Block*>(block); }

  // Not a thread_local: the main thread's would be destroyed before the static destructors, which may launch.
  static inline pthread_key_t key{};
  static inline const bool has_key = pthread_key_create(&key, destroy) == 0;

  static Block& of_this_thread() {
    require(has_key, CL_OUT_OF_RESOURCES, "the process has used up its thread-specific keys");
    auto* block = static_cast<Block*>(pthread_getspecific(key));
    if (!block) pthread_setspecific(key, block = new Block);
    return *block;
  }
};

KernelFloatMode::KernelFloatMode(bool flush_denormals) : saved_(float_mode()) {
  set_float_mode(default_mode | (flush_denormals ? flush_bits : 0));
}

KernelFloatMode::~KernelFloatMode() { set_float_mode(saved_); }

Scratch::Scratch(uint64_t bytes) : block_(Block::of_this_thread()) {
  if (bytes <= block_.size) return;
  block_ = {};
  if (bytes <= SIZE_MAX) block_.memory = allocate_host_memory(bytes, memory_alignment);
  if (!block_.memory) {
    fail(CL_OUT_OF_RESOURCES, "no room for " + std::to_string(bytes) + " bytes of private and local memory");
  }
  block_.size = bytes;
}

Scratch::~Scratch() {
  if (block_.size > kept_scratch_bytes) block_ = {};
}

std::byte* Scratch::data() const { return block_.memory.get(); }

bool stack_has_room(uint64_t bytes) {
  if (bytes <= modest_stack_bytes) return true;
  static thread_local const StackBounds bounds = find_stack_bounds();
  // A coroutine's stack lies outside the thread's, and its size is unknown.
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return here > bounds.low && here < bounds.high && here - bounds.low > bytes + stack_margin;
}

void run_on_larger_stack(uint64_t bytes, const std::function<void()>& body) {
  require(bytes < SIZE_MAX - default_stack_bytes, CL_OUT_OF_RESOURCES,
          "the kernel's stack frame is too large");
  std::mutex mutex;
  std::condition_variable changed;
  bool done = false;
  std::exception_ptr error;
  const auto run = [&] {
    try {
      body();
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock(mutex);
    done = true;
    changed.notify_one();
  };
  start_thread("tandem-stack", run, bytes + default_stack_bytes);
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return done; });
  if (error) std::rethrow_exception(error);
}

}  // namespace tandem::cpu
