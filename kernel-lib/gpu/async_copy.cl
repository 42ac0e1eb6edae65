// The work behind async_work_group_copy and its strided form. The work-items share it, and waiting is a barrier.

#include "builtin.h"

#define COPY(Unit)                                                                              \
  const size_t units = element_bytes / sizeof(Unit);                                            \
  for (size_t i = get_local_linear_id(); i < count * units; i += items) {                       \
    ((Unit*)to)[i / units * to_stride * units + i % units] =                                    \
        ((const Unit*)from)[i / units * from_stride * units + i % units];                       \
  }

// An element is aligned to its size, which is a power of two.
HELPER void copy(char* to, size_t to_stride, const char* from, size_t from_stride, size_t element_bytes,
                 size_t count) {
  const size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  if (element_bytes == 1) {
    COPY(uchar)
  } else if (element_bytes == 2) {
    COPY(ushort)
  } else {
    COPY(uint)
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
