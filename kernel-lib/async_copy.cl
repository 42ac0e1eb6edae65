// The work behind async_work_group_copy and its strided form, for all element types.
// One thread runs the whole group, so its first work-item copies everything. Waiting is a barrier.

#include "builtin.h"

HELPER void copy(char* to, size_t to_stride, const char* from, size_t from_stride, size_t element_bytes,
                 size_t count) {
  if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) != 0) return;
  if (to_stride == 1 && from_stride == 1) {
    __builtin_memcpy(to, from, count * element_bytes);
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    char* target = to + i * to_stride * element_bytes;
    const char* source = from + i * from_stride * element_bytes;
    if (element_bytes % sizeof(uint) == 0) {
      __builtin_memcpy((uint*)target, (const uint*)source, element_bytes);
    } else {
      __builtin_memcpy(target, source, element_bytes);
    }
  }
}

void __tandem_copy_to_local(local char* to, const global char* from, size_t element_bytes, size_t count,
                            size_t stride) {
  copy(to, 1, from, stride, element_bytes, count);
}

void __tandem_copy_to_global(global char* to, const local char* from, size_t element_bytes, size_t count,
                             size_t stride) {
  copy(to, stride, from, 1, element_bytes, count);
}
