// Addresses that depend on data: atomics, sparse matrices and tables.

#define BINS 256

kernel void histogram_local(global const uchar* data, uint n, global uint* histogram) {
  local uint bins[BINS];
  for (uint b = get_local_id(0); b < BINS; b += get_local_size(0)) bins[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[data[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint b = get_local_id(0); b < BINS; b += get_local_size(0)) atomic_add(&histogram[b], bins[b]);
}

kernel void histogram_global(global const float* data, int bins, global uint* histogram) {
  size_t i = get_global_id(0);
  atomic_inc(&histogram[(int)(data[i] * bins)]);
}

// The counter runs on from launch to launch, so `kept` is a ring.
kernel void compact_atomic(global const int* data, int threshold, global uint* count, global int* kept,
                           uint capacity) {
  int value = data[get_global_id(0)];
  if (value > threshold) kept[atomic_inc(count) & (capacity - 1)] = value;
}

kernel void spmv_csr(global const int* row_start, global const int* columns, global const float* values,
                     global const float* x, global float* y, int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0.0f;
    for (int k = row_start[row]; k < row_start[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

// Rows are padded to one length with the column -1, and stored column by column.
kernel void spmv_ell(global const int* columns, global const float* values, global const float* x,
                     global float* y, uint rows, uint length) {
  uint row = get_global_id(0);
  float sum = 0.0f;
  for (uint k = 0; k < length; k++) {
    int column = columns[k * rows + row];
    if (column >= 0) sum += values[k * rows + row] * x[column];
  }
  y[row] = sum;
}

kernel void crc32_table(global const uchar* messages, uint length, constant uint* table, global uint* crcs) {
  size_t id = get_global_id(0);
  global const uchar* message = messages + id * length;
  uint crc = 0xffffffff;
  for (uint i = 0; i < length; i++) crc = table[(crc ^ message[i]) & 0xff] ^ (crc >> 8);
  crcs[id] = ~crc;
}

kernel void binary_search(global const uint* sorted, int n, global const uint* keys, global int* positions) {
  int i = get_global_id(0);
  uint key = keys[i];
  int low = 0;
  int high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  positions[i] = low;
}
