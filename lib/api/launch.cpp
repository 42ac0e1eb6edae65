// Launching kernels, compiled and native.
#include <algorithm>
#include <cstring>

#include "api/commands.hpp"
#include "api/memory_rules.hpp"
#include "api/newer_names.hpp"
#include "core/kernel.hpp"

namespace tandem {
namespace {

std::string spelled(const Size3& size) {
  return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]);
}

Range checked_range(const DeviceTraits& traits, cl_uint dimensions, const size_t* offset,
                    const size_t* global) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is not 1, 2 or 3");
  const uint64_t largest_id = std::min<uint64_t>(SIZE_MAX, UINT64_MAX >> (64 - traits.address_bits));
  Range range{.dimensions = dimensions};
  uint64_t items = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    range.global[d] = global ? global[d] : 0;
    range.offset[d] = offset ? offset[d] : 0;
    require(range.global[d] <= largest_id && !__builtin_mul_overflow(items, range.global[d], &items),
            CL_INVALID_GLOBAL_WORK_SIZE, "there are more work-items than the device can count");
    require(range.offset[d] <= largest_id - range.global[d], CL_INVALID_GLOBAL_OFFSET,
            "the offset puts ids beyond the device's size_t");
  }
  return range;
}

// Zeros when the driver may choose.
Size3 checked_group(const DeviceTraits& traits, const KernelInfo& kernel, const Range& range,
                    const size_t* local) {
  const Size3 required{kernel.required_group_size[0], kernel.required_group_size[1],
                       kernel.required_group_size[2]};
  if (!local && required[0] == 0) return {};
  Size3 group = local ? Size3{1, 1, 1} : required;
  if (local) std::copy_n(local, range.dimensions, group.begin());
  if (required[0] != 0 && group != required) {
    fail(CL_INVALID_WORK_GROUP_SIZE, "the kernel requires work-groups of " + spelled(required));
  }

  size_t items = 1;
  for (const size_t size : group) {
    require(size > 0, CL_INVALID_WORK_GROUP_SIZE, "a local size is zero");
    if (size > traits.max_group_size / items) {
      fail(CL_INVALID_WORK_GROUP_SIZE, "a work-group of " + spelled(group) +
                                           " is above the device's limit of " +
                                           std::to_string(traits.max_group_size) + " work-items");
    }
    items *= size;
  }
  require(group[2] <= traits.max_group_depth, CL_INVALID_WORK_ITEM_SIZE,
          "the local size in dimension 2 is above that of CL_DEVICE_MAX_WORK_ITEM_SIZES");
  if (traits.non_uniform_groups && !kernel.needs_uniform_groups) return group;
  for (size_t d = 0; d < 3; ++d) {
    if (range.global[d] % group[d] == 0) continue;
    fail(CL_INVALID_WORK_GROUP_SIZE,
         "the local size " + spelled(group) + " does not divide the global size " + spelled(range.global));
  }
  return group;
}

}  // namespace

Command launch_command(const Queue& queue, cl_kernel handle, cl_uint dimensions, const size_t* offset,
                       const size_t* global, const size_t* local) {
  const auto& kernel = checked<Kernel>(handle, queue.context());
  const DeviceTraits& traits = queue.device().traits();
  const Kernel::Build& build = kernel.build_for(queue.device());
  Launch launch = kernel.launch(build, checked_range(traits, dimensions, offset, global));
  if (std::ranges::count(launch.range.global, 0) > 0) return Sync{};

  launch.range.local = checked_group(traits, *build.info, launch.range, local);
  if (const uint64_t bytes = kernel.local_bytes(*build.info); bytes > traits.local_memory_bytes) {
    fail(CL_OUT_OF_RESOURCES, "the launch needs " + std::to_string(bytes) +
                                  " bytes of local memory, and the device has " +
                                  std::to_string(traits.local_memory_bytes));
  }
  return launch;
}

}  // namespace tandem

using namespace tandem;

cl_int clEnqueueNDRangeKernel(cl_command_queue handle, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_NDRANGE_KERNEL, launch_command(queue, kernel, dimensions, offset, global, local),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueTask(cl_command_queue handle, cl_kernel kernel, cl_uint wait_count, const cl_event* waits,
                     cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    const size_t one = 1;
    submit(queue, CL_COMMAND_TASK, launch_command(queue, kernel, 1, nullptr, &one, &one),
           {wait_count, waits, done});
  });
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue_handle, cl_kernel handle, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, size_t* suggested) {
  return guarded([&] {
    const auto& queue = checked<Queue>(queue_handle);
    const auto& kernel = checked<Kernel>(handle, queue.context());
    const Device& device = queue.device();
    require(device.extensions().has("cl_khr_suggested_local_work_size"), CL_INVALID_OPERATION,
            "the device suggests no local sizes");
    const Kernel::Build& build = kernel.build_for(device);
    const Range range =
        kernel.launch(build, checked_range(device.traits(), dimensions, offset, global)).range;
    require(std::ranges::count(range.global, 0) == 0, CL_INVALID_GLOBAL_WORK_SIZE,
            "the global size is null or zero");
    require(suggested != nullptr, CL_INVALID_VALUE, "suggested_local_work_size is null");
    const auto [x, y, z] = build.info->required_group_size;
    const Size3 group = x ? Size3{x, y, z} : device.driver().group_size_for(*build.info, range.global);
    std::copy_n(group.begin(), dimensions, suggested);
  });
}

cl_int clEnqueueNativeKernel(cl_command_queue handle, void(CL_CALLBACK* function)(void*), void* arguments,
                             size_t size, cl_uint buffer_count, const cl_mem* buffers, const void** places,
                             cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    require(function != nullptr, CL_INVALID_VALUE, "user_func is null");
    require((arguments == nullptr) == (size == 0), CL_INVALID_VALUE, "args and cb_args disagree");
    require(buffer_count > 0 ? arguments && buffers && places : !buffers && !places, CL_INVALID_VALUE,
            "the lists of memory objects and their length disagree");
    require(queue.device().traits().native_kernels, CL_INVALID_OPERATION,
            "the device runs no native kernels");

    const auto* first = static_cast<const std::byte*>(arguments);
    std::vector<std::byte> block(first, first + size);
    HostCall call;
    for (cl_uint i = 0; i < buffer_count; ++i) {
      const size_t position = reinterpret_cast<uintptr_t>(places[i]) - reinterpret_cast<uintptr_t>(first);
      require(position < size && size - position >= sizeof(void*), CL_INVALID_VALUE,
              "an entry of args_mem_loc points outside args");
      void* address = nullptr;
      if (buffers[i]) {
        Memory& buffer = checked_buffer(buffers[i], queue);
        address = buffer.host();
        call.memory.push_back(buffer.span(0, buffer.size(), Access::update));
      }
      std::memcpy(&block[position], static_cast<const void*>(&address), sizeof address);
    }
    call.function = [function, block = std::move(block)]() mutable { function(block.data()); };
    submit(queue, CL_COMMAND_NATIVE_KERNEL, std::move(call), {wait_count, waits, done});
  });
}
