// Work-groups that cooperate through local memory and barriers.

kernel void reduce_tree(global const float* in, global float* sums, local float* scratch, uint n) {
  uint lid = get_local_id(0);
  uint gid = get_global_id(0);
  scratch[lid] = gid < n ? in[gid] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
    if (lid < stride) scratch[lid] += scratch[lid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) sums[get_group_id(0)] = scratch[0];
}

kernel void dot_grid_stride(global const float* a, global const float* b, global float* sums,
                            local float* scratch, int n) {
  size_t lid = get_local_id(0);
  float sum = 0.0f;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  scratch[lid] = sum;

  for (int offset = get_local_size(0) / 2; offset > 0; offset /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < offset) scratch[lid] += scratch[lid + offset];
  }
  if (lid == 0) sums[get_group_id(0)] = scratch[0];
}

#define GROUP 256

// Inclusive, within each group.
kernel void scan_hillis_steele(global const int* in, global int* out) {
  local int scratch[GROUP];
  int lid = get_local_id(0);
  scratch[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int offset = 1; offset < GROUP; offset *= 2) {
    int left = lid >= offset ? scratch[lid - offset] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[lid] += left;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = scratch[lid];
}

// Exclusive, within each group; two elements a work-item.
kernel void scan_blelloch(global const int* in, global int* out, local int* scratch) {
  int lid = get_local_id(0);
  int gid = get_global_id(0);
  int n = 2 * get_local_size(0);
  scratch[2 * lid] = in[2 * gid];
  scratch[2 * lid + 1] = in[2 * gid + 1];

  int offset = 1;
  for (int active = n >> 1; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) scratch[offset * (2 * lid + 2) - 1] += scratch[offset * (2 * lid + 1) - 1];
    offset *= 2;
  }
  if (lid == 0) scratch[n - 1] = 0;

  for (int active = 1; active < n; active *= 2) {
    offset >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) {
      int left = offset * (2 * lid + 1) - 1;
      int right = offset * (2 * lid + 2) - 1;
      int carried = scratch[left];
      scratch[left] = scratch[right];
      scratch[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * gid] = scratch[2 * lid];
  out[2 * gid + 1] = scratch[2 * lid + 1];
}

// Sorts each group's keys.
kernel void sort_bitonic(global const uint* in, global uint* out) {
  local uint keys[GROUP];
  uint lid = get_local_id(0);
  keys[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint size = 2; size <= GROUP; size <<= 1) {
    for (uint stride = size >> 1; stride > 0; stride >>= 1) {
      uint partner = lid ^ stride;
      if (partner > lid) {
        uint a = keys[lid];
        uint b = keys[partner];
        bool ascending = (lid & size) == 0;
        if ((a > b) == ascending) {
          keys[lid] = b;
          keys[partner] = a;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_global_id(0)] = keys[lid];
}

// One group a row.
kernel void softmax_rows(global const float* in, global float* out, local float* scratch, int width) {
  int lid = get_local_id(0);
  int size = get_local_size(0);
  in += get_group_id(0) * width;
  out += get_group_id(0) * width;

  float largest = -INFINITY;
  for (int i = lid; i < width; i += size) largest = fmax(largest, in[i]);
  scratch[lid] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = size / 2; stride > 0; stride /= 2) {
    if (lid < stride) scratch[lid] = fmax(scratch[lid], scratch[lid + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0.0f;
  for (int i = lid; i < width; i += size) {
    out[i] = exp(in[i] - largest);
    sum += out[i];
  }
  scratch[lid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = size / 2; stride > 0; stride /= 2) {
    if (lid < stride) scratch[lid] += scratch[lid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = lid; i < width; i += size) out[i] /= scratch[0];
}
