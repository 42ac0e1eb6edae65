#include "devices/cuda/gpu.hpp"

#include <algorithm>

#include "binary/ptx_abi.hpp"
#include "binary/quiet_signals.hpp"
#include "core/error.hpp"

namespace tandem::cuda {
namespace {

thread_local const Gpu* current_gpu = nullptr;

}  // namespace

Gpu::Gpu(unsigned ordinal) {
  int count = 0;
  check(api().device_count(&count), "be counted");
  if (ordinal >= static_cast<unsigned>(count)) {
    fail(CL_DEVICE_NOT_FOUND,
         "POCL_DEVICES names cuda once for each GPU, and NVIDIA's driver shows " + std::to_string(count));
  }
  check(api().get_device(&device_, static_cast<int>(ordinal)), "be found");
  capability_ = 10 * attribute(Attribute::major_version) + attribute(Attribute::minor_version);
  if (capability_ < ptx::architectures[0])
    fail(CL_DEVICE_NOT_FOUND, name() + " is too old: it takes compute capability 7.0 or later");
  multiprocessors_ = attribute(Attribute::multiprocessors);
  threads_ = size_t{multiprocessors_} * attribute(Attribute::threads_per_multiprocessor);
}

std::string Gpu::name() const {
  char text[256] = {};
  check(api().device_name(text, sizeof text - 1, device_), "tell its name");
  return text;
}

size_t Gpu::memory_bytes() const {
  size_t bytes = 0;
  check(api().device_memory(&bytes, device_), "tell the size of its memory");
  return bytes;
}

unsigned Gpu::attribute(Attribute which) const {
  int value = 0;
  check(api().device_attribute(&value, which, device_), "describe itself");
  return value;
}

unsigned Gpu::architecture() const {
  return *std::prev(std::ranges::upper_bound(ptx::architectures, capability_));
}

void Gpu::require_usable() const {
  require(is_usable(), CL_OUT_OF_RESOURCES, "after a fork, the GPU stays with the parent process");
}

Current::Current(Gpu& gpu) : outer_(current_gpu) {
  gpu.require_usable();
  if (outer_ == &gpu) return;
  std::call_once(gpu.opened_, [&] {
    const QuietSignals quiet;
    check(api().retain_context(&gpu.context_, gpu.device_), "be opened");
  });
  is_pushed_ = api().push_context(gpu.context_) == Result::success;  // if not, the next call tells why
  current_gpu = &gpu;
}

Current::~Current() {
  ContextHandle ours = nullptr;
  if (is_pushed_) api().pop_context(&ours);
  current_gpu = outer_;
}

OwnedStream make_stream(Gpu& gpu) {
  StreamHandle stream = nullptr;
  check(api().create_stream(&stream, non_blocking_stream), "make a stream");
  return {stream, {&gpu}};
}

OwnedEvent make_event(Gpu& gpu, bool with_time) {
  EventHandle event = nullptr;
  check(api().create_event(&event, with_time ? 0 : event_without_time), "make an event");
  return {event, {&gpu}};
}

HostBlock make_host_block(Gpu& gpu, size_t bytes) {
  std::byte* block = nullptr;
  check(api().allocate_host(&block, bytes, portable_and_mapped), "get pinned memory");
  return {block, {&gpu}};
}

void upload(Gpu& gpu, std::byte* to, const void* from, size_t bytes) {
  const OwnedStream stream = make_stream(gpu);
  check(api().copy(to, static_cast<const std::byte*>(from), bytes, stream.get()), "copy");
  check(api().await_stream(stream.get()), "copy");
}

}  // namespace tandem::cuda
