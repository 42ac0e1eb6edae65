// The built-in kernels for 2D images. A work-item handles the pixel at its global id.

static int2 position(void) { return (int2)(get_global_id(0), get_global_id(1)); }

// Between integer formats, which are both signed or both unsigned.
kernel void copy_image_2d(read_only image2d_t from, write_only image2d_t to) {
  int type = get_image_channel_data_type(from);
  if (type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32) {
    write_imagei(to, position(), read_imagei(from, position()));
  } else {
    write_imageui(to, position(), read_imageui(from, position()));
  }
}

// Between any two normalized or floating-point formats.
kernel void convert_image_2d(read_only image2d_t from, write_only image2d_t to) {
  write_imagef(to, position(), read_imagef(from, position()));
}

kernel void fill_image_2d(write_only image2d_t to, float4 colour) { write_imagef(to, position(), colour); }
