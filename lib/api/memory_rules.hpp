// The rules that buffers and images share.
#pragma once

#include <vector>

#include "api/enqueue.hpp"
#include "core/memory.hpp"

namespace tandem {

// Checks the flags of a new object against each other and against its host pointer.
void check_memory_flags(cl_mem_flags flags, const void* host_pointer);

// Checks the flags of a view against its parent's, and adds what it inherits.
cl_mem_flags inherit_memory_flags(cl_mem_flags flags, const Memory& parent);

// Checks a property list, and returns it as CL_MEM_PROPERTIES gives it back.
std::vector<cl_mem_properties> memory_properties(const cl_mem_properties* properties);

// A buffer, not an image, of the queue's context.
Memory& checked_buffer(cl_mem handle, const Queue& queue);

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);

// Checks the map flags, enqueues the map of these bytes and returns their address.
void* map_memory(Queue& queue, cl_command_type type, Memory& memory, size_t offset, size_t size,
                 cl_map_flags flags, const Events& events, bool blocking);

}  // namespace tandem
