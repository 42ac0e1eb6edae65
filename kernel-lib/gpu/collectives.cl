// Work-group reductions and scans. Each sub-group combines its own values, and then the others' totals.
// No sub-group function stands under a branch, where it would need a mask of its own.

#include "collectives.h"

#define REDUCE(name, which) if (operation == which) return sub_group_non_uniform_reduce_##name(x);
#define SCAN(name, which)                                                \
  if (operation == which) {                                              \
    return is_inclusive ? sub_group_non_uniform_scan_inclusive_##name(x) \
                        : sub_group_non_uniform_scan_exclusive_##name(x); \
  }

HELPER Total reduce_sub_group(Operation operation, Total x) {
  OPERATIONS(REDUCE)
  __builtin_unreachable();
}

HELPER Total scan_sub_group(Operation operation, bool is_inclusive, Total x) {
  OPERATIONS(SCAN)
  __builtin_unreachable();
}

// Unlike the identity, it leaves -0 and NaN as they are.
HELPER Total neutral(Operation operation) {
  if (!IS_FLOATING || operation == product) return identity(operation);
  return (Total)(operation == sum ? -0.0f : __builtin_nanf(""));
}

// Every sub-group brings the total of its values in its last lane, and gets that of the first `count`.
HELPER Total total_of_sub_groups(Operation operation, Total own, uint count) {
  const uint lane = get_sub_group_local_id();
  const uint lanes = get_sub_group_size();
  if (lane == lanes - 1) values()[get_sub_group_id()] = own;
  __tandem_barrier();
  Total total = lane < count ? values()[lane] : neutral(operation);
  if (get_num_sub_groups() > lanes) {
    for (uint i = lane + lanes; i < count; i += lanes) total = combine(operation, total, values()[i]);
  }
  return reduce_sub_group(operation, total);
}

// All take the first work-item's result, since a shorter sub-group rounds differently.
HELPER T reduce(Operation operation, T x) {
  const Total total = total_of_sub_groups(operation, reduce_sub_group(operation, x), get_num_sub_groups());
  if (get_local_linear_id() == 0) *result() = (T)total;
  __tandem_barrier();
  return *result();
}

HELPER T scan(Operation operation, bool is_inclusive, T x) {
  const Total own = scan_sub_group(operation, is_inclusive, x);
  const Total before =
      total_of_sub_groups(operation, is_inclusive ? own : combine(operation, own, x), get_sub_group_id());
  __tandem_barrier();  // the next function overwrites the totals
  return (T)combine(operation, before, own);
}
