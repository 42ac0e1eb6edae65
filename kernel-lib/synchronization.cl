// Barriers and fences.

#include "builtin.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  __c11_atomic_thread_fence(order);
}

// Programs use these between work-groups too, so they order memory for all threads.
BUILTIN void mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_acq_rel); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_acquire); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_release); }

BUILTIN void barrier(cl_mem_fence_flags flags) { __tandem_barrier(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __tandem_barrier(); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  const bool reaches_other_groups = scope == memory_scope_device || scope == memory_scope_all_svm_devices;
  if (reaches_other_groups) __c11_atomic_thread_fence(memory_order_release);
  __tandem_barrier();
  if (reaches_other_groups) __c11_atomic_thread_fence(memory_order_acquire);
}
