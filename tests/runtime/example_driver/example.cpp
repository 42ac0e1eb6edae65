// A whole driver: a pretend accelerator with a little memory of its own, one built-in kernel, and a back end
// for simple kernels from source. POCL_EXAMPLE<n>_PARAMETERS is the size of that memory in bytes.
#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "core/driver.hpp"
#include "core/thread.hpp"
#include "programs.hpp"

namespace {

using namespace tandem;

// Event queries of the extension cl_example_traffic: all bytes that have entered and left the device so far.
constexpr cl_event_info bytes_in_query = 0x7F00;
constexpr cl_event_info bytes_out_query = 0x7F01;

class Block final : public Storage {
 public:
  Block(size_t size, std::atomic<size_t>& room) : bytes(size), room_(room) {}
  ~Block() override { room_ += bytes.size(); }

  std::vector<std::byte> bytes;

 private:
  std::atomic<size_t>& room_;
};

class Negate final : public Executable {
 public:
  std::span<const KernelInfo> kernels() const override { return {&kernel_, 1}; }

 private:
  KernelInfo kernel_{.name = "negate",
                     .arguments = {{.kind = ArgumentKind::global_pointer, .name = "in", .is_const = true},
                                   {.kind = ArgumentKind::global_pointer, .name = "out"}}};
};

// Our memory happens to be addressable, so the core's host routines can do the work.
Span addressable(const Span& span) {
  std::byte* start = span.storage ? &static_cast<Block*>(span.storage)->bytes[span.offset] : span.host;
  return {.host = start, .size = span.size};
}

void negate(const Launch& launch, const Span& in, const Span& out) {
  const size_t first = launch.range.offset[0];
  for (size_t i = first; i < first + launch.range.global[0]; ++i) {
    require(i < in.size / sizeof(int) && i < out.size / sizeof(int), CL_OUT_OF_RESOURCES,
            "negate ran past the end of a buffer");
    reinterpret_cast<int*>(out.host)[i] = -reinterpret_cast<const int*>(in.host)[i];
  }
}

void run_kernel(const Launch& launch) {
  std::vector<Span> memory(launch.arguments.size());
  std::ranges::transform(launch.arguments, memory.begin(), addressable, &Argument::memory);
  if (const auto* program = dynamic_cast<const example::Program*>(launch.executable.get()))
    return program->run(launch, memory);
  negate(launch, memory[0], memory[1]);
}

class ExampleDriver final : public Driver {
 public:
  ExampleDriver(unsigned instance, size_t memory_bytes) : room_(memory_bytes) {
    traits_.name = "example " + std::to_string(instance);
    traits_.extensions = {"cl_example_traffic"};
    traits_.builtin_kernels = {"negate"};
    traits_.compiles_source = true;
    traits_.has_own_memory = true;
    traits_.global_memory_bytes = traits_.max_allocation_bytes = 1 << 30;
  }

  const DeviceTraits& traits() const override { return traits_; }

  std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) override {
    return std::make_shared<example::Program>(*module);
  }
  std::shared_ptr<Executable> load_builtin(std::span<const std::string>) override {
    return std::make_shared<Negate>();
  }

  std::unique_ptr<Storage> allocate(size_t bytes) override {
    size_t room = room_;
    do {
      if (bytes > room) return nullptr;
    } while (!room_.compare_exchange_weak(room, room - bytes));
    return std::make_unique<Block>(bytes, room_);
  }

  void prepare(Launch& launch) override {
    if (!dynamic_cast<const Negate*>(launch.executable.get())) return;
    launch.arguments[0].written.size = 0;
    launch.arguments[1].read.size = 0;
  }

  void start(Task& task) override {
    start_thread("example", [this, &task] {
      try {
        run(task);
      } catch (...) {
        return task.fail(std::current_exception());
      }
      task.finish();
    });
  }

 private:
  void run(Task& task) {
    task.begin();
    if (const auto* copy = std::get_if<Copy>(&task.command())) {
      const size_t bytes = copy->extent[0] * copy->extent[1] * copy->extent[2];
      if (!copy->from.storage && copy->to.storage) bytes_in_ += bytes;
      if (copy->from.storage && !copy->to.storage) bytes_out_ += bytes;
      copy_on_host(
          {addressable(copy->from), addressable(copy->to), copy->extent, copy->from_pitch, copy->to_pitch});
    } else if (const auto* fill = std::get_if<Fill>(&task.command())) {
      fill_on_host({addressable(fill->to), fill->extent, fill->pitch, fill->pattern_size, fill->pattern});
    } else {
      run_kernel(std::get<Launch>(task.command()));
    }
    task.publish(bytes_in_query, bytes_in_);
    task.publish(bytes_out_query, bytes_out_);
  }

  DeviceTraits traits_;
  std::atomic<size_t> room_;
  std::atomic<cl_ulong> bytes_in_{0};
  std::atomic<cl_ulong> bytes_out_{0};
};

std::unique_ptr<Driver> open_example(const DriverRequest& request) {
  const size_t memory_bytes = std::strtoul(request.parameters.c_str(), nullptr, 10);
  if (memory_bytes == 0) {
    fail(CL_DEVICE_NOT_FOUND,
         "set POCL_EXAMPLE" + std::to_string(request.instance) + "_PARAMETERS to the size of its memory");
  }
  return std::make_unique<ExampleDriver>(request.instance, memory_bytes);
}

}  // namespace

TANDEM_DRIVER(example, open_example);
