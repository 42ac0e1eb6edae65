// RGBA to grey, with the weights of ITU-R BT.601.
kernel void grey(global const uchar4* pixels, global uchar* luma) {
  size_t i = get_global_id(0);
  uchar4 p = pixels[i];
  luma[i] = (77 * p.x + 150 * p.y + 29 * p.z + 128) >> 8;
}
