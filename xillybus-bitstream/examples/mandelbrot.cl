// Escape counts in Q3.12 fixed point. The loop has a constant length; a point leaves it as it escapes.
kernel void mandelbrot(global const short2* points, global uchar* counts) {
  size_t i = get_global_id(0);
  short2 c = points[i] >> 2;
  short x = 0, y = 0;
  uchar count = 0;
  for (; count < 16; ++count) {
    int xx = x * x >> 12, yy = y * y >> 12;
    if (xx + yy > 4 << 12) break;
    y = (x * y >> 11) + c.y;
    x = xx - yy + c.x;
  }
  counts[i] = count;
}
