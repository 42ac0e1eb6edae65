// Adds the dot product of two vectors to *total, exactly.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void dot_product(global const int* a, global const int* b, global long* total, int n) {
  int i = get_global_id(0);
  if (i < n) atom_add(total, (long)a[i] * b[i]);
}
