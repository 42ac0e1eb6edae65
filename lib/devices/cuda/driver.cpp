// The cuda device: one of NVIDIA's GPUs.
#include <algorithm>

#include "binary/container.hpp"
#include "binary/special_kernels.hpp"
#include "builtin_binary.h"
#include "core/compiler.hpp"
#include "core/platform.hpp"
#include "devices/cuda/launch.hpp"
#include "devices/cuda/memory.hpp"
#include "devices/cuda/program.hpp"
#include "devices/cuda/stream.hpp"
#include "devices/cuda/traits.hpp"

namespace tandem::cuda {
namespace {

// A thread that waits polls the GPU for this long after the last sign of progress, and then sleeps.
constexpr cl_ulong patience_while_busy = 20'000'000;
constexpr cl_ulong patience_while_idle = 200'000;

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(unsigned ordinal)
      : gpu_(ordinal),
        traits_(device_traits(gpu_)),
        heap_(gpu_, traits_.global_memory_bytes),
        operations_(gpu_) {}

  const DeviceTraits& traits() const override { return traits_; }
  void check_binary(const Module& module) override { Program::check_binary(gpu_, module); }

  std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) override {
    auto program = std::make_shared<Program>(gpu_, module);
    if (!module->kernels.empty() && module->kernels.back().name == constructors_kernel) {
      Launch launch{program, module->kernels.size() - 1};
      prepare(launch);
      const Current current(gpu_);
      run_hosted(gpu_, launch, make_stream(gpu_).get());
    }
    return program;
  }

  std::shared_ptr<Executable> load_builtin(std::span<const std::string> names) override {
    Module module =
        read_container({reinterpret_cast<const char*>(builtin_binary), sizeof builtin_binary}).at(0);
    std::erase_if(module.kernels,
                  [&](const KernelInfo& kernel) { return std::ranges::count(names, kernel.name) == 0; });
    // Code that is made for the launch and its image formats is faster.
    if (compiler_available()) module.machine_code.clear();
    return load(std::make_shared<const Module>(std::move(module)));
  }

  // Any group runs, but in a large one a work-item has only 64 registers.
  KernelLimits limits_of(const KernelInfo& kernel) const override {
    constexpr uint64_t private_bytes_in_registers = 256;
    const size_t largest = kernel.private_bytes > private_bytes_in_registers ? 256 : ptx::max_group_size;
    return {std::min(largest, traits_.max_group_size), ptx::sub_group_size(kernel)};
  }

  Size3 group_size_for(const KernelInfo& kernel, const Size3& global) const override {
    return group_for(gpu_, kernel, traits_.max_group_size, global);
  }

  void prepare(Launch& launch) override { plan_launch(gpu_, launch, traits_.max_group_size); }

  void start(Task& task) override {
    gpu_.require_usable();
    stream_of(task).add(task);
  }

  std::unique_ptr<Storage> allocate(size_t bytes) override { return heap_.allocate(bytes); }
  std::unique_ptr<Storage> pin(std::byte* start, size_t bytes) override {
    return cuda::pin(gpu_, start, bytes);
  }

  // All streams, since the command may wait for those of other queues.
  void assist(const Waiter& waiter) override {
    if (!gpu_.is_usable()) return;
    std::optional<Current> current;
    for (cl_ulong last_progress = now(); !waiter.satisfied();) {
      bool is_busy = false;
      for (const std::atomic<Stream*>& slot : streams_) {
        Stream* stream = slot.load(std::memory_order_acquire);
        if (!stream || !stream->is_busy()) continue;
        is_busy = true;
        if (!current) current.emplace(gpu_);
        if (stream->advance(&waiter)) last_progress = now();
      }
      if (now() - last_progress > (is_busy ? patience_while_busy : patience_while_idle)) return;
    }
  }

 private:
  // The first is for the core's migrations alone. Queues share the others.
  Stream& stream_of(const Task& task) {
    std::atomic<Stream*>& slot = streams_[task.stream() ? 1 + task.stream() % (streams_.size() - 1) : 0];
    Stream* stream = slot.load(std::memory_order_acquire);
    if (stream) return *stream;
    auto fresh = std::make_unique<Stream>(gpu_, operations_);
    return slot.compare_exchange_strong(stream, fresh.get()) ? *fresh.release() : *stream;
  }

  Gpu gpu_;
  const DeviceTraits traits_;
  Heap heap_;
  Operations operations_;
  std::array<std::atomic<Stream*>, 17> streams_{};
};

std::unique_ptr<Driver> open_gpu(const DriverRequest& request) {
  return std::make_unique<CudaDriver>(request.instance);
}

}  // namespace
}  // namespace tandem::cuda

TANDEM_DRIVER(cuda, tandem::cuda::open_gpu);
