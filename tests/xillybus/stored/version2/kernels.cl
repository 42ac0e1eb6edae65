kernel void gather(global const uint* where, global const uint* from, global uint* sums) {
  sums[get_global_id(0)] += from[where[get_global_id(0)]];
}

kernel void total(global const int* values, global int* sum, local int* part) {
#ifdef cl_khr_fp16
#error Version 2 was made without it.
#endif
  uint me = get_local_id(0);
  part[me] = values[get_global_id(0)];
  for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) part[me] += part[me + step];
  }
  if (me == 0) atomic_add(sum, part[0]);
}
