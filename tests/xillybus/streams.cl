// Kernels that between them use every path of the shell and the adapters.

kernel void invert(global const uchar* in, global uchar* out) {
  size_t i = get_global_id(0);
  out[i] = ~in[i];
}

kernel void grey(global const uchar* rgb, global uchar* out) {
  size_t i = get_global_id(0);
  out[i] = (rgb[3 * i] + 2 * rgb[3 * i + 1] + rgb[3 * i + 2]) >> 2;
}

kernel void window(global const short* in, global int* out, int n) {
  int i = get_global_id(0);
  if (i >= 3 && i + 6 < n) out[i] = in[i - 3] - in[i] + in[i + 6];
}

kernel void rows(global const uchar* in, global const uchar* other, global uchar* out, int n) {
  int i = get_global_id(0);
  if (i + 40 < n) out[i] = in[i] ^ in[i + 20] ^ in[i + 40] ^ other[i];
}

kernel void from_end(global const uchar* in, global uchar* out, int n) {
  int i = get_global_id(0);
  out[i] = i < 7 && n >= 7 ? in[i + n - 7] : in[n - 1];
}

kernel void sort_out(global const uint* in, global ulong* odd, global uchar* even) {
  size_t i = get_global_id(0);
  if (in[i] & 16) {
    odd[i] = ~(ulong)in[i];
  } else {
    even[i] = in[i];
  }
}

kernel void wide(global uint16* block, global const uchar* key) {
  size_t i = get_global_id(0);
  block[i] ^= (uint)key[i];
}

kernel void number(global ushort* out, global const ushort* start) {
  size_t i = get_global_id(0);
  out[i] = i + start[1];
}

kernel void total(global const uint* in, global uint* sum) { atomic_add(sum + 1, in[get_global_id(0)]); }

kernel void store_then_load(global uint* first, global const uint* in, global uint* second) {
  size_t i = get_global_id(0);
  first[i] = 1;
  second[i] = in[i];
}
