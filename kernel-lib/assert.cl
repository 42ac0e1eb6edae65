// What SYCL's assert calls on a device that has cl_intel_devicelib_assert.

#include "builtin.h"

void __tandem_host_fail_assertion(const char* condition, const char* file, int line, const char* function, size_t x,
                                  size_t y, size_t z);

void __devicelib_assert_fail(const char* condition, const char* file, int line, const char* function, ulong x, ulong y,
                             ulong z, ulong local_x, ulong local_y, ulong local_z) {
  __tandem_host_fail_assertion(condition, file, line, function, x, y, z);
}
