// The extended bit operations. A field that leaves the type gives an arbitrary value.

#include "types.h"

// OpenCL C takes shift counts modulo the width, which serves where the field is empty.
HELPER U low_bits(uint count) { return count >= BITS ? (U)-1 : ((U)1 << count) - 1; }

BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count) {
  const U field = low_bits(count) << offset;
  return (base & ~field) | ((U)insert << offset & field);
}

BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count) { return (U)base >> offset & low_bits(count); }

BUILTIN I bitfield_extract_signed(T base, uint offset, uint count) {
  const I at_top = (U)base << (BITS - offset - count);
  return count == 0 ? 0 : at_top >> (BITS - count);
}

BUILTIN T bit_reverse(T base) { return __builtin_elementwise_bitreverse(base); }
