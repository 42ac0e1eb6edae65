// Barriers and fences.

#include "builtin.h"

void __tandem_sub_group_barrier(void);

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  __c11_atomic_thread_fence(order);
}

// Programs use these between work-groups too, so they order memory for all threads.
BUILTIN void mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_acq_rel); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_acquire); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(memory_order_release); }

BUILTIN void barrier(cl_mem_fence_flags flags) { __tandem_barrier(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __tandem_barrier(); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __tandem_sub_group_barrier(); }

HELPER void fence_for_other_groups(memory_order order, memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_svm_devices) __c11_atomic_thread_fence(order);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  fence_for_other_groups(memory_order_release, scope);
  __tandem_barrier();
  fence_for_other_groups(memory_order_acquire, scope);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  fence_for_other_groups(memory_order_release, scope);
  __tandem_sub_group_barrier();
  fence_for_other_groups(memory_order_acquire, scope);
}
