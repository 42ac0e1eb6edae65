// What a generic pointer points into. Clang turns to_global and its like into these unmangled calls.

#include "builtin.h"

global void* __to_global(void* pointer) {
  return __tandem_is_local(pointer) || __tandem_is_private(pointer) ? NULL : (global void*)pointer;
}

local void* __to_local(void* pointer) { return __tandem_is_local(pointer) ? (local void*)pointer : NULL; }

private void* __to_private(void* pointer) { return __tandem_is_private(pointer) ? (private void*)pointer : NULL; }

BUILTIN cl_mem_fence_flags get_fence(const void* pointer) {
  return __tandem_is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void* pointer) { return get_fence((const void*)pointer); }
