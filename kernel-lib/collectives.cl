// The work-group functions. Work-items leave their values in local memory, and the first combines them
// in the order of their ids, so that a floating sum is the same however the group is vectorized.

#include "types.h"

typedef enum { sum, minimum, maximum } Operation;

// Halves are summed as floats: in half, a large total would stop growing.
#if BITS == 16
typedef float Total;
#else
typedef T Total;
#endif

HELPER T identity(Operation operation) { return operation == sum ? 0 : operation == minimum ? highest() : lowest(); }

HELPER Total combine(Operation operation, Total total, Total x) {
  if (operation == sum) return IS_FLOATING ? total + x : (T)((U)total + (U)x);
  const bool replaces = operation == minimum ? x < total : x > total;
  return replaces || __builtin_isnan((float)total) ? x : total;
}

// The result is written only after a function's first barrier, when all have read the previous one.
HELPER local T* result(void) { return __tandem_group_scratch(); }
HELPER local T* values(void) { return (local T*)((local char*)__tandem_group_scratch() + 64); }

HELPER size_t group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

HELPER T reduce(Operation operation, T x) {
  values()[get_local_linear_id()] = x;
  __tandem_barrier();
  if (get_local_linear_id() == 0) {
    Total total = values()[0];
    for (size_t i = 1; i < group_size(); ++i) total = combine(operation, total, values()[i]);
    *result() = (T)total;
  }
  __tandem_barrier();
  return *result();
}

HELPER T scan(Operation operation, bool is_inclusive, T x) {
  const size_t id = get_local_linear_id();
  values()[id] = x;
  __tandem_barrier();
  if (id == 0) {
    Total total = values()[0];
    if (!is_inclusive) values()[0] = identity(operation);
    for (size_t i = 1; i < group_size(); ++i) {
      const Total next = combine(operation, total, values()[i]);
      values()[i] = (T)(is_inclusive ? next : total);
      total = next;
    }
  }
  __tandem_barrier();
  x = values()[id];
  __tandem_barrier();  // the next function's values may be of another size, and overlap these
  return x;
}

HELPER T broadcast(T x, bool is_source) {
  __tandem_barrier();
  if (is_source) *result() = x;
  __tandem_barrier();
  return *result();
}

BUILTIN T work_group_reduce_add(T x) { return reduce(sum, x); }
BUILTIN T work_group_reduce_min(T x) { return reduce(minimum, x); }
BUILTIN T work_group_reduce_max(T x) { return reduce(maximum, x); }

BUILTIN T work_group_scan_inclusive_add(T x) { return scan(sum, true, x); }
BUILTIN T work_group_scan_inclusive_min(T x) { return scan(minimum, true, x); }
BUILTIN T work_group_scan_inclusive_max(T x) { return scan(maximum, true, x); }
BUILTIN T work_group_scan_exclusive_add(T x) { return scan(sum, false, x); }
BUILTIN T work_group_scan_exclusive_min(T x) { return scan(minimum, false, x); }
BUILTIN T work_group_scan_exclusive_max(T x) { return scan(maximum, false, x); }

BUILTIN T work_group_broadcast(T x, size_t id) { return broadcast(x, get_local_linear_id() == id); }

BUILTIN T work_group_broadcast(T x, size_t id0, size_t id1) {
  return work_group_broadcast(x, id1 * get_local_size(0) + id0);
}

BUILTIN T work_group_broadcast(T x, size_t id0, size_t id1, size_t id2) {
  return work_group_broadcast(x, id0, id2 * get_local_size(1) + id1);
}
