// Dense algebra on square, row-major matrices.

kernel void gemm_naive(int n, global const float* a, global const float* b, global float* c) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

kernel void gemm_accumulate(int n, global const float* a, global const float* b, global float* c) {
  int j = get_global_id(0);
  int i = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] = 0.0f;
    for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

#define TILE 16

kernel void gemm_tiled(int n, global const float* a, global const float* b, global float* c) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  int x = get_local_id(0);
  int y = get_local_id(1);
  int column = get_global_id(0);
  int row = get_global_id(1);

  float sum = 0.0f;
  for (int t = 0; t < n; t += TILE) {
    a_tile[y][x] = a[row * n + t + x];
    b_tile[y][x] = b[(t + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

#define BLOCK 32
#define ROWS_PER_ITEM 8
#define ROW_STEP (BLOCK / ROWS_PER_ITEM)

kernel __attribute__((reqd_work_group_size(BLOCK, ROW_STEP, 1)))
void gemm_blocked(uint n, global const float* restrict a, global const float* restrict b,
                  global float* restrict c) {
  local float a_block[BLOCK][BLOCK];
  local float b_block[BLOCK][BLOCK];
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  const uint column = BLOCK * get_group_id(0) + x;
  const uint row = BLOCK * get_group_id(1) + y;

  float sums[ROWS_PER_ITEM];
  for (uint w = 0; w < ROWS_PER_ITEM; w++) sums[w] = 0.0f;

  for (uint t = 0; t < n; t += BLOCK) {
    for (uint w = 0; w < ROWS_PER_ITEM; w++) {
      a_block[y + w * ROW_STEP][x] = a[(row + w * ROW_STEP) * n + t + x];
      b_block[y + w * ROW_STEP][x] = b[(t + y + w * ROW_STEP) * n + column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < BLOCK; k++) {
      for (uint w = 0; w < ROWS_PER_ITEM; w++) sums[w] += a_block[y + w * ROW_STEP][k] * b_block[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint w = 0; w < ROWS_PER_ITEM; w++) c[(row + w * ROW_STEP) * n + column] = sums[w];
}

// c = a * transpose(a)
kernel void syrk(uint n, global const float* a, global float* c) {
  size_t j = get_global_id(0);
  size_t i = get_global_id(1);
  float sum = 0.0f;
  for (size_t k = 0; k < n; k++) sum += a[i * n + k] * a[j * n + k];
  c[i * n + j] = sum;
}

kernel void gemv_rows(int n, global const float* a, global const float* x, global float* y) {
  int i = get_global_id(0);
  if (i >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[i * n + k] * x[k];
  y[i] = sum;
}

kernel void gemv_columns(uint n, global const float* a, global const float* x, global float* y) {
  uint i = get_global_id(0);
  if (i >= n) return;
  float sum = 0.0f;
  for (uint k = 0; k < n; k++) sum += a[k * n + i] * x[k];
  y[i] = sum;
}
