// Kernels for launches.py, whose buffers are far larger than any cache.

kernel void blur(global const uchar* in, global uchar* out, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  out[i] = (in[i] + in[i + 1] + in[i + width] + in[i + width + 1]) / 4;
}

kernel void scatter(global const uint* where, global uint* data) {
  for (int k = 0; k < 2; ++k) data[where[get_global_id(0)]] += get_global_id(0);
}

kernel void count(global const ushort* keys, global uint* bins, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(bins + keys[i]);
}

kernel void scale(global const uint* in, global uint* out, global const uint* maybe, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = in[i] * 3 + (maybe ? 1 : 0);
}

kernel void smear(global const uint* in, global uint* out, int n) {
  for (int i = 1; i < n; ++i) out[i] = in[i - 1];
}

kernel void runaway(global uint* data, uint step) {
  for (uint k = 0; k != 9; k += step) data[k & 1023] = k;
}

kernel void reversed(global uint* data, local uint* spare, int n) {
  for (int i = get_local_id(0); i < n; i += get_local_size(0)) spare[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < n; i += get_local_size(0)) data[i] = spare[n - 1 - i];
}

// Pipelines, for ranges of several rows.
kernel void add_ids(global uint* total) { atomic_add(total, get_global_id(0)); }
kernel void number(global uint* data) { data[get_global_linear_id()] += get_global_linear_id(); }

// A pipeline, so that small buffers lie on the chip.
kernel void increment(global uint* data) { ++data[get_global_id(0)]; }
