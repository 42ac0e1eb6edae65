// Ways of writing that engines have a form of their own for, or a type or a size of their own. For compare.py.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void half_arithmetic(global const half* in, global half4* out, global int* truths, half scale) {
  int i = get_global_id(0);
  half a = in[i], b = in[i + 1];
  out[i] = (half4)(a * scale, a < b ? a - b : -a, fabs(a) / b, convert_half(truths[i]));
  truths[i] = isnan(a) + 2 * isnormal(b) + 4 * convert_short_sat(a);
}

kernel void half_conversions(global half* halves, global float* floats) {
  int i = get_global_id(0);
  float x = floats[i];
  floats[i] = halves[i];
  halves[i] = as_float(as_uint(x) & 0x8fffffff | 0x30000000 + (i & 1) * 0x10000000);
  halves[i + 150] = x;
}

constant char first_word[] = "logic", second_word[] = "array";
typedef struct {
  int shift;
  constant char* text;
} Entry;
constant Entry entries[] = {{1, first_word}, {2, second_word}, {3, first_word + 2}};

kernel void table_of_pointers(global uint* data) {
  uint x = data[get_global_id(0)];
  data[get_global_id(0)] = entries[x % 3].text[x >> 8 & 3] << entries[x % 3].shift;
}

kernel void roomy(global uint* data) {
  local uint tile[20000];
  uint me = get_local_id(0);
  tile[19999 - 1800 * me % 20000] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[19999 - 1800 * (11 - me) % 20000];
}

kernel void clamped_2d(global const uchar* in, global int* out, int width) {
  int x = get_global_id(0), y = get_global_id(1), sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      int at = 3 * (clamp(y + dy, 0, 6) * width + clamp(x + dx, 0, width - 1));
      sum = 3 * sum + in[at] - in[at + 2];
    }
  }
  out[y * 12 + x] = sum;
}

kernel void summed_in_place(global const int* a, global int* sums, int width) {
  int i = get_global_id(0);
  for (int k = 0; k < width; ++k) sums[i] += a[i + k] ^ sums[i] >> 3;
}

// Sixteen bytes take four clocks to come, so the operations share units.
kernel void shared_units(global const float4* in, global float* out, int width) {
  float4 x = in[get_global_id(0) * width % 90] + in[get_global_id(0)];
  out[get_global_id(0)] = fma(x.x, x.y, fma(x.z, x.w, x.x / x.y)) / x.w;
}

kernel void filter_task(global const short* in, global int* out, int n) {
  short taps[3] = {0}, last = 0;
  for (int i = 0; i < n; ++i) {
    taps[2] = taps[1];
    taps[1] = taps[0];
    taps[0] = in[i];
    out[i] = last = (last * 7 + taps[0] - taps[2]) >> 2;
  }
}

kernel void counts_task(global const uchar* in, global int* data, int n) {
  int counts[64] = {0};
  for (int i = 0; i < n; ++i) ++counts[in[i] >> 6];
  for (int i = 0; i < 64; ++i) data[i] += counts[i];
  for (int i = 2; i < n && data[i] != 1; ++i) data[i] += data[i - 2];
}

kernel void rows_by_division(global const uchar* in, global int* out, int width) {
  int i = get_global_id(0), x = i % width, y = i / width, sum = i / -width + i % (width - 11) + i / (width - 12);
  for (int k = 0; k < width; ++k) sum = sum * 3 + in[y * width + k] + in[k * width + x];
  out[y * (width + 1) + x] = sum + (uint)i / (uint)-width + get_global_id(0) % (width - 10);
}

kernel void any_radius(global const short* in, global int* out, int width) {
  int i = get_global_id(0), radius = width / 2, sum = 0;
  for (int k = -radius; k <= radius; ++k) sum = sum * 3 + in[clamp(i + k, 0, 90)];
  for (int j = max(i - width, 0); j <= i; ++j) sum = sum * 5 + in[j];
  out[i] = sum;
}

kernel void rows_last_3d(global const int* in, global int* out) {
  int z = get_global_id(0) - get_global_offset(0), y = get_global_id(1), x = get_global_id(2);
  int i = (z * get_global_size(1) + y) * get_global_size(2) + x;
  out[i] = in[i] + 100 * get_global_id(0) + 10 * y + x + 1000 * get_global_size(0);
}

kernel void column_sums(global const int* in, global int* out, int width) {
  int sum = 0;
  for (int row = 0; row < width; ++row) sum += in[row * width + get_global_id(0)];
  out[get_global_id(0)] = sum;
}

kernel void bordered_in_place_2d(global uchar* image, global const uchar* table) {
  int x = get_global_id(0), i = get_global_id(1) * 12 + x;
  uchar pixel = image[i];
  if (x % 5 == 0) {
    image[i] = ~pixel;
    return;
  }
  image[i] = table[pixel];
}

// Each pass reads a part of what the last has written.
kernel void straddling_task(global uchar* bytes, int n) {
  typedef uint __attribute__((aligned(1))) Unaligned;
  for (int i = 0; i < n; ++i) *(global Unaligned*)(bytes + i) += 0x01020304;
}

kernel void local_counts(global const uchar* in, global uint* out) {
  local uint counts[12];
  int i = get_global_id(0), me = get_local_id(0);
  counts[me] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[in[i] % 12]);
  atomic_sub(&counts[in[i + 1] & 3], in[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  counts[me] *= 3;
  atomic_add(&counts[me], 5);
  out[i] = counts[me];
}

kernel void ring_of_words(global const uint* in, global uint* out) {
  uint w[8], sum = 0;
  for (int t = 0; t < 8; ++t) w[t] = in[get_global_id(0) + t];
  for (int t = 8; t < 203; ++t) sum += w[t % 8] += rotate(w[(t - 3) & 7], 5U) ^ w[(t + 1) % 8];
  out[get_global_id(0)] = sum ^ w[2];
}

kernel void bound_in_memory(global const uchar* ends, global const uchar* in, global int* out) {
  int i = get_global_id(0), sum = 0;
#pragma unroll 4
  for (int k = 0; k < ends[i]; ++k) sum = sum * 3 + in[k];
  out[i] = sum;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void staged_task(global const int* in, global int* out,
                                                                       int n) {
  local int stage[256];
  for (int i = 0; i < n; ++i) stage[i] = in[i];
  for (int i = 0; i < n; ++i) out[i] = stage[n - 1 - i] + i;
}

kernel void sorted_2d(global const uchar* in, global uchar* out) {
  int i = get_global_id(1) * 12 + get_global_id(0);
  uchar v[5];
  for (int k = 0; k < 5; ++k) v[k] = in[i + k];
  for (int a = 0; a < 4; ++a) {
    for (int b = a + 1; b < 5; ++b) {
      uchar least = min(v[a], v[b]);
      v[b] = max(v[a], v[b]);
      v[a] = least;
    }
  }
  out[i] = v[2];
}
