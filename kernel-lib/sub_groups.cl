// The sub-group functions that have one type. lib/compiler/builtins/sub_groups.cpp makes the others.

#include "builtin.h"

__attribute__((const)) uint __tandem_sub_group_size(void);
__attribute__((const)) uint __tandem_sub_group_id(void);
__attribute__((const)) uint __tandem_sub_group_lane(void);
ulong __tandem_sub_group_ballot(bool predicate);

HELPER uint items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
HELPER uint runs_in(uint count) { return (count + __tandem_sub_group_size() - 1) / __tandem_sub_group_size(); }

BUILTIN uint get_max_sub_group_size(void) { return __tandem_sub_group_size(); }
BUILTIN uint get_sub_group_id(void) { return __tandem_sub_group_id(); }
BUILTIN uint get_sub_group_local_id(void) { return __tandem_sub_group_lane(); }
BUILTIN uint get_num_sub_groups(void) { return runs_in(items()); }

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return runs_in(get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2));
}

BUILTIN uint get_sub_group_size(void) {
  const uint size = __tandem_sub_group_size();
  const uint rest = items() % size;
  return rest != 0 && __tandem_sub_group_id() == items() / size ? rest : size;
}

BUILTIN int sub_group_all(int predicate) { return __tandem_sub_group_ballot(!predicate) == 0; }
BUILTIN int sub_group_any(int predicate) { return __tandem_sub_group_ballot(predicate) != 0; }
BUILTIN int sub_group_non_uniform_all(int predicate) { return sub_group_all(predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return sub_group_any(predicate); }

BUILTIN int sub_group_elect(void) {
  return __tandem_sub_group_lane() == (uint)__builtin_ctzl(__tandem_sub_group_ballot(true));
}

// No sub-group has more than 64 work-items, so half of a ballot is enough.
HELPER uint4 to_ballot(ulong bits) { return (uint4)((uint)bits, (uint)(bits >> 32), 0, 0); }
HELPER ulong own_bit(void) { return 1ul << __tandem_sub_group_lane(); }
HELPER ulong first_bits(uint count) { return ~0ul >> (64 - count); }
HELPER ulong whole_sub_group(void) { return first_bits(get_sub_group_size()); }
HELPER ulong bits_of(uint4 ballot) { return (ballot.x | (ulong)ballot.y << 32) & first_bits(__tandem_sub_group_size()); }

BUILTIN uint4 sub_group_ballot(int predicate) { return to_ballot(__tandem_sub_group_ballot(predicate)); }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return (bits_of(ballot) & own_bit()) != 0; }

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) {
  const uint word = index < 64 ? (index < 32 ? ballot.x : ballot.y) : (index < 96 ? ballot.z : ballot.w);
  return word >> index & 1;
}

BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return __builtin_popcountl(bits_of(ballot)); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return __builtin_ctzg(bits_of(ballot), -1); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return 63 - __builtin_clzg(bits_of(ballot), 64); }

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return __builtin_popcountl(bits_of(ballot) & (2 * own_bit() - 1));
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return __builtin_popcountl(bits_of(ballot) & (own_bit() - 1));
}

BUILTIN uint4 get_sub_group_eq_mask(void) { return to_ballot(own_bit()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return to_ballot(own_bit() - 1); }
BUILTIN uint4 get_sub_group_le_mask(void) { return to_ballot(2 * own_bit() - 1); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return to_ballot(whole_sub_group() & ~(own_bit() - 1)); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return to_ballot(whole_sub_group() & ~(2 * own_bit() - 1)); }
