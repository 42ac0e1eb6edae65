// The integer dot products. They work on whole words, so that each work-item stays in one vector lane.

#include "builtin.h"

HELPER int element(uint word, int index, bool is_signed) {
  return is_signed ? (int)(word << (24 - 8 * index)) >> 24 : (int)(word >> 8 * index & 0xff);
}

// At most 18 bits, so only the accumulation can overflow.
HELPER int sum_of_products(uint a, bool a_is_signed, uint b, bool b_is_signed) {
  int sum = 0;
  for (int i = 0; i < 4; ++i) sum += element(a, i, a_is_signed) * element(b, i, b_is_signed);
  return sum;
}

#define DOT_PRODUCTS(signs, Result, A, B)                                           \
  BUILTIN Result dot_4x8packed_##signs##_##Result(uint a, uint b) {                 \
    return sum_of_products(a, (A)-1 < 0, b, (B)-1 < 0);                             \
  }                                                                                 \
  BUILTIN Result dot_acc_sat_4x8packed_##signs##_##Result(uint a, uint b, Result acc) { \
    return __builtin_elementwise_add_sat(dot_4x8packed_##signs##_##Result(a, b), acc);  \
  }                                                                                 \
  BUILTIN Result dot(A##4 a, B##4 b) { return dot_4x8packed_##signs##_##Result(as_uint(a), as_uint(b)); } \
  BUILTIN Result dot_acc_sat(A##4 a, B##4 b, Result acc) { return __builtin_elementwise_add_sat(dot(a, b), acc); }

DOT_PRODUCTS(uu, uint, uchar, uchar)
DOT_PRODUCTS(ss, int, char, char)
DOT_PRODUCTS(us, int, uchar, char)
DOT_PRODUCTS(su, int, char, uchar)
