// Kernels whose names differ only in the final number must have one hash, and all others different ones.

#define I get_global_id(0)

kernel void twice1(global const uint* in, global uint* out) { out[I] = in[I] + in[I]; }
kernel void twice2(global uint* a, global uint* b) {
  int i = I;
  b[i] = 2 * a[i];
}
kernel void twice3(constant int* restrict in, global int* restrict out) {
  uint i = I;
  *(out + i) = in[i] << 1;
}
uint times(uint x, int count) {
  uint sum = 0;
  while (count--) sum += x;
  return sum;
}
kernel void twice4(global uint* in, global uint* out) { out[I] = times(in[I], 3) - in[I]; }
kernel void twice5(global uint* in, global uint* out) { out[I] = (uint)((ulong)in[I] * 2); }

kernel void thrice1(global uint* in, global uint* out) { out[I] = 3 * in[I]; }
kernel void twice_swapped1(global uint* out, global uint* in) { out[I] = 2 * in[I]; }
kernel void twice_next1(global uint* in, global uint* out) { out[I] = 2 * in[I + 1]; }
kernel void twice_narrow1(global ushort* in, global ushort* out) { out[I] = 2 * in[I]; }
kernel void twice_float1(global float* in, global float* out) { out[I] = in[I] + in[I]; }
kernel void twice_but_one1(global uint* in, global uint* out) { out[I] = in[I] == 123456789 ? 0 : 2 * in[I]; }

kernel void guarded1(global int* data, int n) {
  int i = I;
  if (i < n) data[i] += 7;
}
kernel void guarded2(global int* data, int n) {
  long i = I;
  if (n <= i) return;
  data[i] = 3 + data[i] + 4;
}
kernel void guarded_inclusive1(global int* data, int n) {
  int i = I;
  if (i <= n) data[i] += 7;
}
kernel void guarded_unsigned1(global int* data, uint n) {
  if (I < n) data[I] += 7;
}
kernel void guarded_unsigned2(global int* data, uint n) {
  uint i = I;
  if (!(i >= n)) data[i] += 7;
}

kernel void shifted1(global int* a, global int* b, int j, int k) { b[I] = a[I + j]; }
kernel void shifted2(global int* a, global int* b, int j, int k) { b[I] = (a + j)[I]; }
kernel void shifted_back1(global int* a, global int* b, int j, int k) { b[I] = a[I - j]; }
kernel void shifted_by_other1(global int* a, global int* b, int j, int k) { b[I] = a[I + k]; }

kernel void larger1(global int* a, global int* b) { a[I] = max(a[I], b[I]); }
kernel void larger2(global int* a, global int* b) { a[I] = b[I] > a[I] ? b[I] : a[I]; }
kernel void larger3(global int* a, global int* b) {
  int x = b[I];
  if (x <= a[I]) x = a[I];
  a[I] = x;
}
__attribute__((overloadable)) int hadd(int a, char b) { return a - b; }
kernel void own_overload1(global int* a, char b) { a[I] = hadd(a[I], b); }
kernel void own_overload2(global int* a, char b) { a[I] -= b; }
kernel void larger_unsigned1(global uint* a, global uint* b) { a[I] = max(a[I], b[I]); }

kernel void mix1(global uint* a, uint k) { a[I] = rotate(a[I], 5u) ^ k ^ a[I] % 16; }
kernel void mix2(global uint* a, uint k) { a[I] = (a[I] & 15) ^ (k ^ (a[I] << 5 | a[I] >> 27)); }

kernel void shift_signed1(global int* a) { a[I] >>= 3; }
kernel void shift_unsigned1(global uint* a) { a[I] >>= 3; }
kernel void divide_signed1(global int* a) { a[I] /= 8; }

kernel void fused1(global float* y, float a, float b) { y[I] = a * y[I] + b; }
kernel void fused2(global float* y, float a, float b) { y[I] = fma(y[I], a, b); }
kernel void unfused1(global float* y, float a, float b) {
#pragma OPENCL FP_CONTRACT OFF
  y[I] = a * y[I] + b;
}
kernel void sum_left1(global float* y, float a, float b) { y[I] = (y[I] + a) + b; }
kernel void sum_right1(global float* y, float a, float b) { y[I] = y[I] + (a + b); }

// These two differ when `b` and `first` are one buffer.
kernel void reads_first1(global int* a, global int* b, global int* first, global int* second) {
  int x = a[I], y = b[I];
  first[I] = x;
  second[I] = y;
}
kernel void reads_between1(global int* a, global int* b, global int* first, global int* second) {
  first[I] = a[I];
  second[I] = b[I];
}
