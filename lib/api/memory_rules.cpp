#include "api/memory_rules.hpp"

#include <bit>

namespace tandem {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void check_access_flags(cl_mem_flags flags, cl_mem_flags allowed) {
  if (flags & ~allowed) fail(CL_INVALID_VALUE, "these flags are not allowed here", flags & ~allowed);
  require(std::popcount(flags & kernel_access) <= 1 && std::popcount(flags & host_access) <= 1,
          CL_INVALID_VALUE, "the access flags contradict each other");
}

}  // namespace

void check_memory_flags(cl_mem_flags flags, const void* host_pointer) {
  check_access_flags(flags, kernel_access | host_access | placement);
  require(!(flags & CL_MEM_USE_HOST_PTR) || (flags & placement) == CL_MEM_USE_HOST_PTR, CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
  const bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  require(needs_pointer == (host_pointer != nullptr), CL_INVALID_HOST_PTR,
          "host_ptr goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them");
}

cl_mem_flags inherit_memory_flags(cl_mem_flags flags, const Memory& parent) {
  check_access_flags(flags, kernel_access | host_access);
  const cl_mem_flags kernel_limit = parent.flags() & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
  const cl_mem_flags host_limit = parent.flags() & host_access;
  require(!kernel_limit || !(flags & kernel_access & ~kernel_limit), CL_INVALID_VALUE,
          "the flags give kernels more access than the parent does");
  require(!host_limit || !(flags & host_access & ~(host_limit | CL_MEM_HOST_NO_ACCESS)), CL_INVALID_VALUE,
          "the flags give the host more access than the parent does");
  if (!(flags & kernel_access)) flags |= parent.flags() & kernel_access;
  if (!(flags & host_access)) flags |= host_limit;
  return flags | (parent.flags() & placement);
}

std::vector<cl_mem_properties> memory_properties(const cl_mem_properties* properties) {
  if (!properties) return {};
  if (*properties != 0) fail(CL_INVALID_PROPERTY, "unknown memory property", *properties);
  return {0};
}

Memory& checked_buffer(cl_mem handle, const Queue& queue) {
  auto& memory = checked<Memory>(handle, queue.context());
  require(memory.is_buffer(), CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
  return memory;
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}),
          CL_INVALID_VALUE, "the map flags are unknown or contradict each other");
}

void check_migration_flags(cl_mem_migration_flags flags) {
  constexpr cl_mem_migration_flags known =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  if (flags & ~known) fail(CL_INVALID_VALUE, "unknown migration flags", flags & ~known);
}

void* map_memory(Queue& queue, cl_command_type type, Memory& memory, size_t offset, size_t size,
                 cl_map_flags flags, const Events& events, bool blocking) {
  check_map_flags(flags);
  require(size > 0, CL_INVALID_VALUE, "the region is empty");
  const bool writes = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
  // An image's region has gaps, whose bytes must survive.
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION && memory.is_buffer();
  Span span = memory.span(offset, size, discards ? Access::overwrite : Access::read);
  require(!(flags & CL_MAP_READ) || memory.host_may_read(), CL_INVALID_OPERATION,
          "the object's flags forbid host reads");
  require(!writes || memory.host_may_write(), CL_INVALID_OPERATION, "the object's flags forbid host writes");

  const Memory::Mapping mapping{offset, size, flags != CL_MAP_READ};
  memory.add_mapping(mapping);
  try {
    const Ref<Event> event = submit(queue, type, Sync{{std::move(span)}, true}, events, blocking);
    if (mapping.writable && !blocking) memory.set_event(mapping, *event);
  } catch (...) {
    memory.remove_mapping(mapping);
    throw;
  }
  return memory.host() + offset;
}

}  // namespace tandem
