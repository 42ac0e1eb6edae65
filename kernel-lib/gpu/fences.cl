// A fence for the whole GPU takes hundreds of cycles, and one for a work-group only a few.

#include "builtin.h"

void __tandem_group_fence(void);  // acquires and releases

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  const bool leaves_group =
      flags != CLK_LOCAL_MEM_FENCE && (scope == memory_scope_device || scope == memory_scope_all_svm_devices);
  if (leaves_group || order == memory_order_seq_cst) {
    __c11_atomic_thread_fence(order);
  } else if (order != memory_order_relaxed) {
    __tandem_group_fence();
  }
}

// Programs use these between work-groups too.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
