// Shared virtual memory.
#include <bit>

#include "api/commands.hpp"
#include "api/memory_rules.hpp"

namespace tandem {
namespace {

void require_svm(const Queue& queue) {
  require(queue.device().traits().svm != 0, CL_INVALID_OPERATION, "the device has no shared virtual memory");
}

Queue& svm_queue(cl_command_queue handle) {
  auto& queue = checked<Queue>(handle);
  require_svm(queue);
  return queue;
}

void check_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  const bool fine = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
  const bool atomics = flags & CL_MEM_SVM_ATOMICS;
  require(!(flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) &&
              std::popcount(flags & access) <= 1 && (fine || !atomics),
          CL_INVALID_VALUE, "the flags are unknown or contradict each other");
  const cl_device_svm_capabilities needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                            (fine ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
                                            (atomics ? CL_DEVICE_SVM_ATOMICS : 0);
  for (const Ref<Device>& device : context.devices()) {
    if ((device->traits().svm & needed) == needed) return;
  }
  fail(CL_INVALID_OPERATION, "no device of the context has that kind of shared virtual memory");
}

}  // namespace

Span svm_span(const Queue& queue, const void* pointer, size_t size, Access access) {
  require(pointer || (is_full_build && size == 0 && queue.device().extensions().has("cl_khr_unified_svm")),
          CL_INVALID_VALUE, "the pointer is null");
  Span span = host_span(pointer, size, access);
  if (const auto allocation = queue.context().svm().find(pointer)) {
    require(size <= static_cast<size_t>(allocation->start + allocation->size - span.host), CL_INVALID_VALUE,
            "the region reaches past the end of its allocation");
#ifndef TANDEM_SMALL
    require(!allocation->home || allocation->home == &queue.device(), CL_INVALID_VALUE,
            "the region lies in the memory of another device: use a queue of that one");
#endif
  }
  return span;
}

Copy svm_copy(const Queue& queue, void* to, const void* from, size_t size) {
  require_svm(queue);
  Copy copy{
      svm_span(queue, from, size, Access::read), svm_span(queue, to, size, Access::overwrite), {size, 1, 1}};
  require(!ranges_overlap(copy.from, copy.to), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return copy;
}

Fill svm_fill(const Queue& queue, void* pointer, const void* pattern, size_t pattern_size, size_t size) {
  require_svm(queue);
  Fill fill = linear_fill(pattern, pattern_size, reinterpret_cast<uintptr_t>(pointer), size);
  fill.to = svm_span(queue, pointer, size, Access::overwrite);
  return fill;
}

}  // namespace tandem

using namespace tandem;

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return guarded(nullptr, [&] {
    auto& context = checked<Context>(handle);
    check_svm_flags(context, flags);
    require(size > 0 && size <= context.max_allocation_bytes(), CL_INVALID_VALUE,
            "size is zero or above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    require(alignment == 0 || std::has_single_bit(alignment), CL_INVALID_VALUE,
            "alignment is not a power of two");
    return context.svm().allocate(size, alignment,
                                  {flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? SvmKind::fine : SvmKind::coarse});
  });
}

void clSVMFree(cl_context context, void* pointer) {
  guarded([&] { checked<Context>(context).svm().free(pointer); });
}

cl_int clEnqueueSVMFree(cl_command_queue handle, cl_uint count, void* pointers[],
                        void(CL_CALLBACK* free_function)(cl_command_queue, cl_uint, void*[], void*),
                        void* user_data, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    Queue& queue = svm_queue(handle);
    require((count == 0) == (pointers == nullptr), CL_INVALID_VALUE, "the list and its length disagree");
    auto release = [=, &heap = queue.context().svm(),
                    list = std::vector(pointers, pointers + count)]() mutable {
      if (free_function) return free_function(handle, count, list.data(), user_data);
      for (void* pointer : list) heap.free(pointer);
    };
    submit(queue, CL_COMMAND_SVM_FREE, HostCall{std::move(release)}, {wait_count, waits, done});
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue handle, cl_bool blocking, void* to, const void* from, size_t size,
                          cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_SVM_MEMCPY, svm_copy(queue, to, from, size), {wait_count, waits, done},
           blocking);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue handle, void* pointer, const void* pattern, size_t pattern_size,
                           size_t size, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    submit(queue, CL_COMMAND_SVM_MEMFILL, svm_fill(queue, pointer, pattern, pattern_size, size),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueSVMMap(cl_command_queue handle, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    Queue& queue = svm_queue(handle);
    check_map_flags(flags);
    require(size > 0, CL_INVALID_VALUE, "size is zero");
    const Access access = flags == CL_MAP_WRITE_INVALIDATE_REGION ? Access::overwrite : Access::read;
    submit(queue, CL_COMMAND_SVM_MAP, Sync{{svm_span(queue, pointer, size, access)}, true},
           {wait_count, waits, done}, blocking);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue handle, void* pointer, cl_uint wait_count, const cl_event* waits,
                         cl_event* done) {
  return guarded([&] {
    Queue& queue = svm_queue(handle);
    require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
    submit(queue, CL_COMMAND_SVM_UNMAP, Sync{}, {wait_count, waits, done});
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue handle, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event* waits, cl_event* done) {
  return guarded([&] {
    Queue& queue = svm_queue(handle);
    require(pointers && count > 0, CL_INVALID_VALUE, "the list of pointers is empty");
    check_migration_flags(flags);
    for (cl_uint i = 0; i < count; ++i) svm_span(queue, pointers[i], sizes ? sizes[i] : 0, Access::read);
    submit(queue, CL_COMMAND_SVM_MIGRATE_MEM, Sync{}, {wait_count, waits, done});
  });
}
