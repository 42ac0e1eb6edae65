// What the entry points that set a kernel's arguments share.
#pragma once

#include "api/entry.hpp"
#include "core/kernel.hpp"

namespace tandem {

void set_argument(Kernel& kernel, cl_uint index, size_t size, const void* value);
// The code is for an argument that takes no pointer.
void set_pointer_argument(Kernel& kernel, cl_uint index, const void* pointer,
                          cl_int code = CL_INVALID_ARG_VALUE);
void set_exec_info(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value);

}  // namespace tandem
