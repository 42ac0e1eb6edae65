// cl_intel_unified_shared_memory.
#include "api/commands.hpp"
#include "api/extension_functions.hpp"
#include "api/info.hpp"
#include "api/kernel_arguments.hpp"
#include "api/memory_rules.hpp"
#include "api/property_list.hpp"
#include "api/unified_memory.hpp"

namespace tandem {
namespace {

void* allocate(SvmKind kind, cl_context handle, cl_device_id device, const cl_properties* properties,
               size_t size, cl_uint alignment) {
  auto& context = checked<Context>(handle);
  if (kind == SvmKind::device) checked<Device>(device);
  associated_device(context, device, intel_memory_extension, CL_INVALID_DEVICE);
  require_unified_memory(context, intel_memory_extension);
  check_alignment(alignment, CL_INVALID_VALUE);
  constexpr cl_bitfield placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_bitfield allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (kind == SvmKind::shared ? placements : 0);
  const cl_bitfield flags = PropertyList(properties, {CL_MEM_ALLOC_FLAGS_INTEL}, CL_INVALID_PROPERTY)
                                .flags(CL_MEM_ALLOC_FLAGS_INTEL, allowed, CL_INVALID_PROPERTY);
  require((flags & placements) != placements, CL_INVALID_PROPERTY, "the two placements exclude each other");
  require(size > 0 && size <= context.max_allocation_bytes(), CL_INVALID_BUFFER_SIZE,
          "size is zero or above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  return context.svm().allocate(size, alignment, {kind, device, flags});
}

cl_unified_shared_memory_type_intel type_of(SvmKind kind) {
  switch (kind) {
    case SvmKind::host: return CL_MEM_TYPE_HOST_INTEL;
    case SvmKind::device: return CL_MEM_TYPE_DEVICE_INTEL;
    case SvmKind::shared: return CL_MEM_TYPE_SHARED_INTEL;
    default: return CL_MEM_TYPE_UNKNOWN_INTEL;
  }
}

// Empty for memory that this extension does not know.
SvmHeap::Allocation allocation_at(Context& context, const void* pointer) {
  const auto found = context.svm().find(pointer);
  return found && type_of(found->origin.kind) != CL_MEM_TYPE_UNKNOWN_INTEL ? *found : SvmHeap::Allocation{};
}

void release(cl_context handle, void* pointer, bool blocking) {
  auto& context = checked<Context>(handle);
  if (!pointer) return;
  const SvmHeap::Allocation allocation = allocation_at(context, pointer);
  require(allocation.start == pointer, CL_INVALID_VALUE,
          "the pointer is not the start of an allocation of this context");
  if (blocking) wait_for_users(context, allocation);
  context.svm().free(pointer);
}

Info describe(const SvmHeap::Allocation& allocation, cl_mem_info_intel name) {
  const SvmOrigin& origin = allocation.origin;
  switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL: return Info::of<cl_unified_shared_memory_type_intel>(type_of(origin.kind));
    case CL_MEM_ALLOC_BASE_PTR_INTEL: return Info::of<void*>(allocation.start);
    case CL_MEM_ALLOC_SIZE_INTEL: return Info::of<size_t>(allocation.size);
    case CL_MEM_ALLOC_DEVICE_INTEL: return Info::of<cl_device_id>(origin.device);
    case CL_MEM_ALLOC_FLAGS_INTEL: return Info::of<cl_mem_alloc_flags_intel>(origin.intel_flags);
    default: fail(CL_INVALID_VALUE, "unknown allocation query", name);
  }
}

// Unlike cl_khr_unified_svm, this extension takes no null pointer for no bytes.
Queue& queue_for(cl_command_queue handle, const void* pointer) {
  auto& queue = checked<Queue>(handle);
  require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
  return queue;
}

// An allocation never moves.
void submit_hint(Queue& queue, cl_command_type type, const void* pointer, size_t size, const Events& events) {
  require(queue.device().extensions().has(intel_memory_extension), CL_INVALID_OPERATION,
          "the device has no unified memory");
  svm_span(queue, pointer, size, Access::read);
  submit(queue, type, Sync{}, events);
}

void* clHostMemAllocINTEL(cl_context context, const cl_properties* properties, size_t size, cl_uint alignment,
                          cl_int* error) {
  return guarded(error,
                 [&] { return allocate(SvmKind::host, context, nullptr, properties, size, alignment); });
}

void* clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_properties* properties,
                            size_t size, cl_uint alignment, cl_int* error) {
  return guarded(error,
                 [&] { return allocate(SvmKind::device, context, device, properties, size, alignment); });
}

void* clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_properties* properties,
                            size_t size, cl_uint alignment, cl_int* error) {
  return guarded(error,
                 [&] { return allocate(SvmKind::shared, context, device, properties, size, alignment); });
}

cl_int clMemFreeINTEL(cl_context context, void* pointer) {
  return guarded([&] { release(context, pointer, false); });
}

cl_int clMemBlockingFreeINTEL(cl_context context, void* pointer) {
  return guarded([&] { release(context, pointer, true); });
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void* pointer, cl_mem_info_intel name,
                              size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    describe(allocation_at(checked<Context>(context), pointer), name).deliver(capacity, value, size);
  });
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void* pointer) {
  return guarded([&] { set_pointer_argument(checked<Kernel>(kernel), index, pointer); });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue handle, void* pointer, const void* pattern, size_t pattern_size,
                             size_t size, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    Queue& queue = queue_for(handle, pointer);
    submit(queue, CL_COMMAND_MEMFILL_INTEL, svm_fill(queue, pointer, pattern, pattern_size, size),
           {wait_count, waits, done});
  });
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void* pointer, cl_int value, size_t size,
                            cl_uint wait_count, const cl_event* waits, cl_event* done) {
  const auto byte = static_cast<cl_uchar>(value);
  return tandem::clEnqueueMemFillINTEL(queue, pointer, &byte, 1, size, wait_count, waits, done);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue handle, cl_bool blocking, void* to, const void* from,
                            size_t size, cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    Queue& queue = queue_for(handle, from ? to : nullptr);
    submit(queue, CL_COMMAND_MEMCPY_INTEL, svm_copy(queue, to, from, size), {wait_count, waits, done},
           blocking);
  });
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue handle, const void* pointer, size_t size,
                                cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* waits,
                                cl_event* done) {
  return guarded([&] {
    Queue& queue = queue_for(handle, pointer);
    check_migration_flags(flags);
    submit_hint(queue, CL_COMMAND_MIGRATEMEM_INTEL, pointer, size, {wait_count, waits, done});
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue handle, const void* pointer, size_t size,
                               cl_mem_advice_intel advice, cl_uint wait_count, const cl_event* waits,
                               cl_event* done) {
  return guarded([&] {
    Queue& queue = queue_for(handle, pointer);
    require(advice == 0, CL_INVALID_VALUE, "the extension defines no advice but 0");
    submit_hint(queue, CL_COMMAND_MEMADVISE_INTEL, pointer, size, {wait_count, waits, done});
  });
}

}  // namespace

NamedFunctions intel_memory_functions() {
  static const NamedFunction functions[] = {
      TANDEM_NAMED(clHostMemAllocINTEL),           TANDEM_NAMED(clDeviceMemAllocINTEL),
      TANDEM_NAMED(clSharedMemAllocINTEL),         TANDEM_NAMED(clMemFreeINTEL),
      TANDEM_NAMED(clMemBlockingFreeINTEL),        TANDEM_NAMED(clGetMemAllocInfoINTEL),
      TANDEM_NAMED(clSetKernelArgMemPointerINTEL), TANDEM_NAMED(clEnqueueMemFillINTEL),
      TANDEM_NAMED(clEnqueueMemsetINTEL),          TANDEM_NAMED(clEnqueueMemcpyINTEL),
      TANDEM_NAMED(clEnqueueMigrateMemINTEL),      TANDEM_NAMED(clEnqueueMemAdviseINTEL)};
  return functions;
}

}  // namespace tandem
