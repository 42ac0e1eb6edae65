// The first image is 4 by 2 and holds 16-bit signed integers, the second floats, the third bytes.
constant sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void images(read_only image2d_t shorts, read_only image2d_t floats, write_only image2d_t bytes,
                   sampler_t nearest, global int4* out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  out += 4 * (at.x + 4 * at.y);
  out[0] = read_imagei(shorts, at);
  out[1] = read_imagei(shorts, nearest, at + 1);
  out[2] = as_int4(read_imagef(floats, linear, convert_float2(at) * 0.3f));
  // Clang's SPIR-V leaves out the base of the constants for data types.
  out[3] = (int4)(get_image_dim(shorts), get_image_channel_order(floats), get_image_channel_data_type(floats) & 15);
  write_imagei(bytes, at, out[0]);
}
