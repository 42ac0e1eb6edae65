// Edge strength in an image of n pixels, taken as one long row. Each of the three lines is a stream.
kernel void sobel(global const uchar* image, global uchar* edges, int width, int n) {
  int i = get_global_id(0);
  if (i <= width || i >= n - width - 1) return;
  global const uchar* up = image + i - width;
  global const uchar* here = image + i;
  global const uchar* down = image + i + width;
  int across = up[1] - up[-1] + 2 * (here[1] - here[-1]) + down[1] - down[-1];
  int along = down[-1] - up[-1] + 2 * (down[0] - up[0]) + down[1] - up[1];
  edges[i] = convert_uchar_sat(abs(across) + abs(along));
}
