// Kernels that only an engine can run, for compare.py. No result depends on the order of work-items.

kernel void grid_stride(global const int* a, global int* sums, int n) {
  for (int i = get_global_id(0) - get_global_offset(0); i < 2 * n; i += get_global_size(0)) sums[i] += a[i];
}

kernel void collatz(global uint* data) {
  uint x = data[get_global_id(0)] % 200 + 1, steps = 0;
  for (; x != 1; ++steps) x = x & 1 ? 3 * x + 1 : x / 2;
  data[get_global_id(0)] = steps;
}

kernel void tickets(global uint* counter, global uint* seen) { seen[atomic_inc(counter) % 101] = 7; }

kernel void retried(global uint* cell, global const uint* values) {
  uint old;
  do {
    old = *(volatile global uint*)cell;
  } while (atomic_cmpxchg(cell, old, old * (values[get_global_id(0)] | 1)) != old);
}

kernel void locked(global uint* out) {
  local int lock;
  local uint total;
  if (get_local_id(0) == 0) lock = total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (atomic_xchg(&lock, 1) != 0) {
  }
  mem_fence(CLK_LOCAL_MEM_FENCE);
  total += get_global_id(0);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  atomic_xchg(&lock, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = total;
}

kernel void ping_pong(global uint* data, local uint* from, local uint* to) {
  uint me = get_local_id(0);
  from[me] = data[get_global_id(0)];
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[me] = from[me] + (me >= step ? from[me - step] : 0);
    local uint* last = to;
    to = from;
    from = last;
  }
  data[get_global_id(0)] = from[me];
}

kernel void early_leavers(global uint* data, int width) {
  local uint shared[12];
  uint me = get_local_id(0);
  if (me >= 5) return;
  for (int round = 0; round < width; ++round) {
    shared[me] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] += shared[(me + 1) % 5];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void copied_in(global const short* in, global short* out, int width) {
  local short tile[16];
  event_t copy = async_work_group_copy(tile, in + 3 * get_group_id(0), width + 1, 0);
  wait_group_events(1, &copy);
  out[get_global_id(0)] = tile[11 - get_local_id(0)];
}

typedef struct {
  uint fields[8];
} Record;

kernel void record_argument(Record record, global const uchar* bytes, global uint4* out, int width) {
  int i = get_global_id(0);
  uchar3 three = vload3(i * width % 90, bytes);
  out[i].yw = (uint2)(record.fields[three.x & 7], three.y * three.z);
}

kernel void halves(global ushort* bits, global const float* x) {
  int i = get_global_id(0);
  float value = vload_half(i, (global half*)bits);
  vstore_half(isnan(value) || isnan(x[i]) ? 0 : fmax(value, x[i]), i, (global half*)bits);
}

kernel void insertion_sort_2d(global const int* in, global int* out, int width) {
  int i = get_global_id(1) * 12 + get_global_id(0), sorted[12];
  for (int k = 0; k < width; ++k) {
    int at = k, value = in[i + k];
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  out[i] = sorted[i % width];
}

kernel void search_3d(global const uchar* in, global int* out) {
  int i = (get_global_id(2) * 4 + get_global_id(1)) * 6 + get_global_id(0);
  for (global const uchar* p = in + i + 20; p >= in; --p) {
    if (*p == 1) return;
    if (*p > 250) {
      out[i] = p - in + get_work_dim() * get_num_groups(2);
      break;
    }
  }
}
