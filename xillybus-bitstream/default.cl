// The kernels of the default bitstream.

kernel void double_u32(global const uint* in, global uint* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i];
}

// Tools such as clinfo try a device out with the sum of two arrays.
kernel void add_f32(global float* out, global const float* a, global const float* b) {
  size_t i = get_global_id(0);
  out[i] = a[i] + b[i];
}
