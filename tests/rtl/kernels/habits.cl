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
