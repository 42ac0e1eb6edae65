// The work-group functions on predicates.

#include "builtin.h"

#define LOGICAL(form, name)                                                    \
  __attribute__((overloadable)) int work_group_##form##_##name(int x);         \
  BUILTIN int work_group_##form##_logical_##name(int predicate) {              \
    return work_group_##form##_##name((int)(predicate != 0)) & 1;              \
  }
#define LOGICAL_FORMS(name) LOGICAL(reduce, name) LOGICAL(scan_inclusive, name) LOGICAL(scan_exclusive, name)

LOGICAL_FORMS(and)
LOGICAL_FORMS(or)
LOGICAL_FORMS(xor)

BUILTIN int work_group_all(int predicate) { return work_group_reduce_min((int)(predicate != 0)); }
BUILTIN int work_group_any(int predicate) { return work_group_reduce_max((int)(predicate != 0)); }
