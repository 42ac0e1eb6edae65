// Sampling of 8-bit RGBA images.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void image_blur(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) sum += read_imagef(in, nearest, at + (int2)(dx, dy));
  }
  write_imagef(out, at, sum / 9.0f);
}

kernel void image_rotate(read_only image2d_t in, write_only image2d_t out, float cosine, float sine) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 p = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(out)) - 0.5f;
  float2 source = (float2)(cosine * p.x - sine * p.y, sine * p.x + cosine * p.y) + 0.5f;
  write_imagef(out, at, read_imagef(in, bilinear, source));
}
