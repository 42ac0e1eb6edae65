// Pipes. A reservation moves its end's position on. What has been reserved at an end is handed to the other one
// whenever none of its reservations is open, so nobody ever waits for a lock.

#include "../lib/binary/pipe_header.h"
#include "builtin.h"

typedef global struct PipeHeader* Pipe;
typedef global struct PipeEnd* End;

// One more than the first packet's place in the ring, so that zero is no reservation.
typedef size_t Reservation;

HELPER End end_of(Pipe p, int writes) { return writes ? &p->writing : &p->reading; }
HELPER global atomic_ulong* state_of(End end) { return (global atomic_ulong*)end; }
HELPER global atomic_uint* committed(End end) { return (global atomic_uint*)&end->committed_up_to; }

// The SPIR-V reader calls these too.

Reservation __tandem_pipe_reserve(Pipe p, int writes, uint count) {
  global atomic_ulong* state = state_of(end_of(p, writes));
  ulong seen = atomic_load(state);
  uint position;
  do {
    position = seen >> 32;
    const uint limit = atomic_load(committed(end_of(p, !writes))) + (writes ? p->max_packets : 0);
    if (count == 0 || count > limit - position) return 0;
  } while (!atomic_compare_exchange_strong(state, &seen, seen + ((ulong)count << 32) + 1));
  return (position & p->ring_mask) + 1;
}

void __tandem_pipe_commit(Pipe p, int writes, Reservation reservation) {
  if (reservation == 0) return;
  End end = end_of(p, writes);
  const ulong before = atomic_fetch_sub(state_of(end), 1ul);
  if ((uint)before != 1) return;
  const uint position = before >> 32;
  uint seen = atomic_load(committed(end));
  while ((int)(position - seen) > 0 && !atomic_compare_exchange_strong(committed(end), &seen, position)) {
  }
}

int __tandem_pipe_move(Pipe p, int writes, Reservation reservation, uint index, void* data, uint bytes) {
  if (reservation == 0 || bytes > p->packet_bytes) return -1;
  global char* packet = (global char*)(p + 1) + ((reservation - 1 + index) & p->ring_mask) * p->packet_bytes;
  if (writes) {
    __builtin_memcpy(packet, data, bytes);
  } else {
    __builtin_memcpy(data, packet, bytes);
  }
  return 0;
}

int __tandem_pipe_move_one(Pipe p, int writes, void* data, uint bytes) {
  const Reservation reservation = bytes > p->packet_bytes ? 0 : __tandem_pipe_reserve(p, writes, 1);
  const int status = __tandem_pipe_move(p, writes, reservation, 0, data, bytes);
  __tandem_pipe_commit(p, writes, reservation);
  return status;
}

uint __tandem_pipe_packets(Pipe p) {
  const uint taken = atomic_load(state_of(&p->reading)) >> 32;
  return min(atomic_load(committed(&p->writing)) - taken, p->max_packets);
}

uint __tandem_pipe_capacity(Pipe p) { return p->max_packets; }

#define TOGETHER(group, id)                                                                                     \
  Reservation __tandem_pipe_##group##_reserve(Pipe p, int writes, uint count) {                                 \
    return group##_broadcast((uint)(id == 0 ? __tandem_pipe_reserve(p, writes, count) : 0), 0);                 \
  }                                                                                                             \
  void __tandem_pipe_##group##_commit(Pipe p, int writes, Reservation reservation) {                            \
    group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                                      \
    if (id == 0) __tandem_pipe_commit(p, writes, reservation);                                                  \
  }
TOGETHER(work_group, get_local_linear_id())
TOGETHER(sub_group, get_sub_group_local_id())

// What Clang turns the builtins into. The compiler replaces the calls that unwrap by their arguments.

Pipe __tandem_unwrap_read(read_only pipe char);
Pipe __tandem_unwrap_write(write_only pipe char);
BUILTIN Reservation __tandem_unwrap(reserve_id_t);
reserve_id_t __tandem_unwrap_to_reserve_id(Reservation);

#define RESERVATIONS(prefix, verb, writes)                                                                      \
  reserve_id_t __##prefix##reserve_##verb##_pipe(verb##_only pipe char p, uint count, uint bytes, uint align) { \
    const Reservation made = __tandem_pipe_##prefix##reserve(__tandem_unwrap_##verb(p), writes, count);         \
    return __tandem_unwrap_to_reserve_id(made);                                                                 \
  }                                                                                                             \
  void __##prefix##commit_##verb##_pipe(verb##_only pipe char p, reserve_id_t id, uint bytes, uint align) {     \
    __tandem_pipe_##prefix##commit(__tandem_unwrap_##verb(p), writes, __tandem_unwrap(id));                     \
  }

#define END(verb, suffix, writes)                                                                               \
  RESERVATIONS(, verb, writes)                                                                                  \
  RESERVATIONS(work_group_, verb, writes)                                                                       \
  RESERVATIONS(sub_group_, verb, writes)                                                                        \
  int __##verb##_pipe_2(verb##_only pipe char p, void* data, uint bytes, uint align) {                          \
    return __tandem_pipe_move_one(__tandem_unwrap_##verb(p), writes, data, bytes);                              \
  }                                                                                                             \
  int __##verb##_pipe_4(verb##_only pipe char p, reserve_id_t id, uint index, void* data, uint bytes,           \
                        uint align) {                                                                           \
    return __tandem_pipe_move(__tandem_unwrap_##verb(p), writes, __tandem_unwrap(id), index, data, bytes);      \
  }                                                                                                             \
  uint __get_pipe_num_packets_##suffix(verb##_only pipe char p, uint bytes, uint align) {                       \
    return __tandem_pipe_packets(__tandem_unwrap_##verb(p));                                                    \
  }                                                                                                             \
  uint __get_pipe_max_packets_##suffix(verb##_only pipe char p, uint bytes, uint align) {                       \
    return __tandem_pipe_capacity(__tandem_unwrap_##verb(p));                                                   \
  }

END(read, ro, false)
END(write, wo, true)

BUILTIN bool is_valid_reserve_id(reserve_id_t id) { return __tandem_unwrap(id) != 0; }
reserve_id_t __tandem_null_reserve_id(void) { return __tandem_unwrap_to_reserve_id(0); }
