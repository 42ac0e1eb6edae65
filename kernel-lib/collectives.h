// The work-group reductions and scans. The file that includes this one defines reduce() and scan().
#pragma once

#include "types.h"

typedef enum { sum, product, minimum, maximum, bitwise_and, bitwise_or, bitwise_xor } Operation;

// Halves are summed as floats: in half, a large total would stop growing.
#if BITS == 16 && JOIN(IS_REAL_, TYPE)
typedef float Total;
#else
typedef T Total;
#endif

HELPER T identity(Operation operation) {
  if (operation == minimum || operation == maximum) return operation == minimum ? highest() : lowest();
  return operation == product ? 1 : operation == bitwise_and ? -1 : 0;
}

HELPER Total combine(Operation operation, Total total, Total x) {
  if (operation == sum) return IS_FLOATING ? total + x : (T)((U)total + (U)x);
  if (operation == product) return IS_FLOATING ? total * x : (T)((ulong)total * (ulong)x);
  if (operation == bitwise_and) return (T)((U)total & (U)x);
  if (operation == bitwise_or) return (T)((U)total | (U)x);
  if (operation == bitwise_xor) return (T)((U)total ^ (U)x);
  const bool replaces = operation == minimum ? x < total : x > total;
  return replaces || __builtin_isnan((float)total) ? x : total;
}

// The result is written only after a function's first barrier, when all have read the previous one.
HELPER local T* result(void) { return __tandem_group_scratch(); }
HELPER local Total* values(void) { return (local Total*)((local char*)__tandem_group_scratch() + 64); }

HELPER T reduce(Operation operation, T x);
HELPER T scan(Operation operation, bool is_inclusive, T x);

#if JOIN(IS_REAL_, TYPE)
#define BITWISE_OPERATIONS(each)
#else
#define BITWISE_OPERATIONS(each) each(and, bitwise_and) each(or, bitwise_or) each(xor, bitwise_xor)
#endif
#define OPERATIONS(each) \
  each(add, sum) each(mul, product) each(min, minimum) each(max, maximum) BITWISE_OPERATIONS(each)

#define COLLECTIVES(name, operation)                                                           \
  BUILTIN T work_group_reduce_##name(T x) { return reduce(operation, x); }                     \
  BUILTIN T work_group_scan_inclusive_##name(T x) { return scan(operation, true, x); }         \
  BUILTIN T work_group_scan_exclusive_##name(T x) { return scan(operation, false, x); }

OPERATIONS(COLLECTIVES)
