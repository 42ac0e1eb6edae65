// Little arithmetic per byte: bound by memory.

kernel void stream_triad(global float* a, global const float* b, global const float* c, float scalar) {
  size_t i = get_global_id(0);
  a[i] = b[i] + scalar * c[i];
}

kernel void saxpy(int n, float alpha, global const float* x, global float* y) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (i < n) y[i] = alpha * x[i] + y[i];
}

kernel void blend_float4(global const float4* a, global const float4* b, global float4* out, float t) {
  uint i = get_global_id(0);
  out[i] = clamp(mix(a[i], b[i], t), 0.1f, 0.9f);
}

kernel void transpose_naive(global const float* in, global float* out, uint width, uint height) {
  uint x = get_global_id(0);
  uint y = get_global_id(1);
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

#define TILE 16

kernel void transpose_tiled(global const float* in, global float* out, int width, int height) {
  local float tile[TILE][TILE + 1];
  int lx = get_local_id(0);
  int ly = get_local_id(1);

  int x = get_group_id(0) * TILE + lx;
  int y = get_group_id(1) * TILE + ly;
  if (x < width && y < height) tile[ly][lx] = in[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);

  x = get_group_id(1) * TILE + lx;
  y = get_group_id(0) * TILE + ly;
  if (x < height && y < width) out[y * height + x] = tile[lx][ly];
}
