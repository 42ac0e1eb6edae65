// Each kernel must be refused at the marked line, with the marked words in the reason.

kernel void second_dimension(global int* out) {
  out[get_global_id(0)] = get_global_id(1);  // refused: must ask for dimension 0
}

kernel __attribute__((reqd_work_group_size(8, 8, 1))) void tiled() {}  // refused: one dimension

kernel void variable_loop(global int* out, int count) {
  int sum = 1;
  for (int k = 0; k < count; ++k) sum ^= sum * 2 + k;  // refused: length of this loop is not a constant
  out[get_global_id(0)] = sum;
}

kernel void collatz(global uint* data) {
  uint x = data[get_global_id(0)], steps = 0;
  while (x != 1) {  // refused: length of this loop is not a constant
    x = x & 1 ? 3 * x + 1 : x / 2;
    ++steps;
  }
  data[get_global_id(0)] = steps;
}

kernel void endless(global int* out) {
  for (;;) out[get_global_id(0)] = 1;  // refused: too long to unroll
}

kernel void gather(global const int* in, global const int* where, global int* out) {
  size_t i = get_global_id(0);
  out[i] = in[where[i]];  // refused: 'in' is accessed at a computed index
}

kernel void variable_stride(global const int* in, global int* out, int width) {
  int i = get_global_id(0);
  out[i] = in[i * width];  // refused: 'in' is accessed at a computed index
}

kernel void wrapping_index(global const int* in, global int* out) {
  ushort i = get_global_id(0);
  out[get_global_id(0)] = in[i];  // refused: 'in' is accessed at a computed index
}

kernel void backwards(global const int* in, global int* out) {
  int i = get_global_id(0);
  out[i] = in[1000 - i];  // refused: -4 bytes apart in 'in'
}

kernel void shared_store(global int* out) {
  *out = get_global_id(0);  // refused: only through atomics
}

kernel void neighbour_in_place(global int* data) {
  int i = get_global_id(0);
  int next = data[i + 1];
  data[i] = next;  // refused: reads a part of 'data' that another writes
}

kernel void first_element_in_place(global int* data) {
  data[get_global_id(0)] -= data[0];  // refused: reads a part of 'data' that another writes
}

kernel void overlapping_stores(global int* out) {
  int i = get_global_id(0);
  out[i] = 1;
  out[i + 1] = 2;  // refused: reach further than its own 4 bytes
}

kernel void ticket(global int* counter, global int* out) {
  int number = atomic_inc(counter);  // refused: the value that an atomic operation returns is used
  out[get_global_id(0)] = number;
}

kernel void mixed_atomics(global int* total) {
  atomic_add(total, 1);
  atomic_max(total, 5);  // refused: different atomic operations
}

kernel void maybe_one_total(global int* totals, int slot) {
  atomic_add(totals, 1);
  atomic_max(totals + slot + 1, 5);  // refused: an argument decides whether two atomic operations
}

kernel void watched_total(global int* total, global int* out) {
  atomic_add(total, 1);
  out[get_global_id(0)] = *total;  // refused: is read while atomic operations change it
}

kernel void exchange(global int* lock) {
  atomic_cmpxchg(lock, 0, 1);  // refused: atomic_cmpxchg is not available
}

kernel void local_argument(global int* out, local int* tile) {  // refused: local memory (argument 'tile')
  out[get_global_id(0)] = tile[0];
}

kernel void local_variable(global int* out) {
  local int scratch[4];
  out[get_global_id(0)] = scratch[0];  // refused: local memory
}

kernel void synchronised(global int* out) {
  barrier(CLK_GLOBAL_MEM_FENCE);  // refused: barrier is not available
}

void say(int x) {
  printf("%d\n", x);  // refused: printf is not available
}

kernel void talkative(global int* data) { say(data[get_global_id(0)]); }

kernel void pointer_value(global uint* out) {
  out[get_global_id(0)] = (uint)(size_t)out ^ 5;  // refused: the value of a pointer
}

kernel void many_windows(global const int* in, global int* out) {  // refused: 17 input streams
  int i = get_global_id(0), sum = 0;
  for (int row = 0; row < 17; ++row) sum += in[i + 5000 * row];
  out[i] = sum;
}
