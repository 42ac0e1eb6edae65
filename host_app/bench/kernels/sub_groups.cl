// Work-items that cooperate within sub-groups, of whatever size the platform gives them.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define GROUP 256

kernel void reduce_sub_groups(global const float* in, global float* sums, uint n) {
  local float partial[GROUP];
  uint gid = get_global_id(0);
  float sum = sub_group_reduce_add(gid < n ? in[gid] : 0.0f);
  if (get_sub_group_local_id() == 0) partial[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_sub_group_id() != 0) return;
  sum = 0.0f;
  for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size()) sum += partial[i];
  sum = sub_group_reduce_add(sum);
  if (get_sub_group_local_id() == 0) sums[get_group_id(0)] = sum;
}

kernel void scan_sub_groups(global const int* in, global int* out) {
  local int totals[GROUP];
  int i = get_global_id(0);
  int sum = sub_group_scan_inclusive_add(in[i]);
  if (get_sub_group_local_id() == get_sub_group_size() - 1) totals[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint before = 0; before < get_sub_group_id(); before++) sum += totals[before];
  out[i] = sum;
}

// A sub-group takes a row at a time.
kernel void gemv_sub_groups(global const float* a, global const float* x, global float* y, int rows, int columns) {
  int first = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  for (int row = first; row < rows; row += get_num_groups(0) * get_num_sub_groups()) {
    float sum = 0.0f;
    for (int k = get_sub_group_local_id(); k < columns; k += get_sub_group_size()) sum += a[row * columns + k] * x[k];
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0) y[row] = sum;
  }
}
