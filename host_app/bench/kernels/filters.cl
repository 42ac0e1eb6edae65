// Stencils and convolutions on floats, bytes and shorts.

kernel void stencil_2d(global const float* in, global float* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int left = max(x - 1, 0);
  int right = min(x + 1, width - 1);
  int up = max(y - 1, 0);
  int down = min(y + 1, height - 1);
  out[y * width + x] = 0.5f * in[y * width + x] + 0.125f * (in[y * width + left] + in[y * width + right] +
                                                           in[up * width + x] + in[down * width + x]);
}

kernel void stencil_3d(global const float* in, global float* out, uint n) {
  size_t x = get_global_id(0);
  size_t y = get_global_id(1);
  size_t z = get_global_id(2);
  size_t i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
    out[i] = in[i];
    return;
  }
  float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
  out[i] = 0.4f * in[i] + 0.1f * around;
}

kernel void sobel_bytes(global const uchar* in, global uchar* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  int i = y * width + x;
  int edge = 0;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
    int gx = in[i - width + 1] + 2 * in[i + 1] + in[i + width + 1] - in[i - width - 1] - 2 * in[i - 1] -
             in[i + width - 1];
    int gy = in[i + width - 1] + 2 * in[i + width] + in[i + width + 1] - in[i - width - 1] -
             2 * in[i - width] - in[i - width + 1];
    edge = abs(gx) + abs(gy);
  }
  out[i] = convert_uchar_sat(edge);
}

kernel void convolve_rgba(global const uchar4* in, global uchar4* out, constant float* weights, int radius,
                          int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float4 sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      uchar4 pixel = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
      sum += convert_float4(pixel) * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
    }
  }
  out[y * width + x] = convert_uchar4_sat_rte(sum);
}

// Taps are fixed-point numbers with 15 bits of fraction.
kernel void fir_shorts(global const short* samples, constant short* taps, uint count, global short* out) {
  uint i = get_global_id(0);
  int sum = 0;
  for (uint k = 0; k < count; k++) sum += samples[i + k] * taps[k];
  out[i] = convert_short_sat(sum >> 15);
}

kernel void median_bytes(global const uchar* in, global uchar* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  uchar window[9];
  int filled = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      window[filled++] = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    }
  }
  for (int i = 0; i < 5; i++) {
    for (int j = i + 1; j < 9; j++) {
      uchar low = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = low;
    }
  }
  out[y * width + x] = window[4];
}
