// The built-in kernel that the CPU devices share with the default bitstream.

kernel void double_u32(global const uint* in, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i];
}
