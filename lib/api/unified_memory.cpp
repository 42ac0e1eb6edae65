#include "api/unified_memory.hpp"

#include <bit>

#include "api/extension_functions.hpp"
#include "api/kernel_arguments.hpp"
#include "core/contents.hpp"
#include "core/queue.hpp"

namespace tandem {
namespace {

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_ulong address) {
  return guarded([&] {
    const auto* pointer = std::bit_cast<const void*>(static_cast<uintptr_t>(address));
    set_pointer_argument(checked<Kernel>(kernel), index, pointer, CL_INVALID_ARG_INDEX);
  });
}

}  // namespace

NamedFunctions device_address_functions() {
  static const NamedFunction functions[] = {TANDEM_NAMED(clSetKernelArgDevicePointerEXT)};
  return functions;
}

void require_unified_memory(const Context& context, const char* extension) {
  require(context.any_device_has(extension), CL_INVALID_OPERATION,
          "no device of the context has unified memory");
}

cl_device_id associated_device(const Context& context, cl_device_id handle, const char* extension,
                               cl_int if_not_in_context) {
  if (!handle) return nullptr;
  const auto& device = checked<Device>(handle, if_not_in_context);
  require(context.contains(device), if_not_in_context, "the device is not in the context");
  require(device.extensions().has(extension), CL_INVALID_OPERATION, "the device has no unified memory");
  return handle;
}

void check_alignment(uint64_t alignment, cl_int code) {
  require(alignment == 0 || (std::has_single_bit(alignment) && alignment <= buffer_alignment), code,
          "the alignment is not a power of two up to 128");
}

// A command that has not started may wait for a user event that the caller sets later. So it is waited for
// only if it could use the allocation.
void wait_for_users(Context& context, const SvmHeap::Allocation& allocation) {
  std::vector<Ref<Event>> unfinished;
  for_each_queue([&](const Queue& queue) {
    if (&queue.context() == &context) queue.add_unfinished_to(unfinished);
  });
  const auto is_unrelated = [&](Command& command) {
    return !(std::holds_alternative<Launch>(command) && context.has_indirect_access) &&
           !points_into(command, allocation.start, allocation.size);
  };
  for (const Ref<Event>& event : unfinished) {
    if (!event->waits_with(is_unrelated)) event->wait();
  }
}

}  // namespace tandem
