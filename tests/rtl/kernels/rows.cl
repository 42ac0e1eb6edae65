// Kernels for paces.py, each alone in its design.

kernel void products(global const short* a, global const short* b, global int* out, int n) {
  int x = get_global_id(0), y = get_global_id(1), sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[x * n + k];
  out[y * get_global_size(0) + x] = sum;
}

kernel void nearest(global const int* points, global const int* centres, global uint* out, int count, int n) {
  uint least = UINT_MAX;
  for (int centre = 0; centre < count; ++centre) {
    uint distance = 0;
    for (int k = 0; k < n; ++k) distance += abs(points[get_global_id(0) * n + k] - centres[centre * n + k]);
    least = min(least, distance);
  }
  out[get_global_id(0)] = least;
}

kernel void translate(global const uchar* in, global const uchar* table, global uchar* out, int n) {
  for (int k = 0; k < n; ++k) out[get_global_id(0) * n + k] = table[in[get_global_id(0) * n + k]];
}

kernel void transpose(global const uint* in, global uint* out, int rows, int columns) {
  out[get_global_id(0) * rows + get_global_id(1)] = in[get_global_id(1) * columns + get_global_id(0)];
}

kernel void count(global const ushort* keys, global uint* bins) { atomic_inc(&bins[keys[get_global_id(0)] >> 3]); }
