// The compiler that made habits_version_1.bin got each of these wrong. Its machine code is in that file.
kernel void overflow(global int* out) {
  int id = get_global_id(0);
  out[id] = (id * 1103515245 + 12345) & 0x7fffffff;
}

kernel void component(global int4* out) {
  int id = get_global_id(0);
  out[id / 4][id % 4] = id;
}

kernel void count_keys(global int* out) {
  int key = get_global_id(0) % 4, count;
  for (;;) {
    if (key != sub_group_broadcast_first(key)) continue;
    count = sub_group_non_uniform_reduce_add(1);
    break;
  }
  out[get_global_id(0)] = count;
}
