// What every file of the library shares.
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUILTIN __attribute__((overloadable, always_inline))
#define HELPER static inline __attribute__((overloadable, always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

// The primitives that a back end lowers, besides the work-item functions.
void __tandem_barrier(void);
__attribute__((const)) local void* __tandem_group_scratch(void);
__attribute__((const)) int __tandem_is_local(const generic void* pointer);
__attribute__((const)) int __tandem_is_private(const generic void* pointer);
__attribute__((const)) int __tandem_has_fma(void);
