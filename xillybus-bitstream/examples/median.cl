// The median of five neighbours, by sorting a private array. Bytes are narrow, so this gets four lanes.
kernel void median(global const uchar* in, global uchar* out, int n) {
  int i = get_global_id(0);
  if (i < 2 || i + 2 >= n) return;
  uchar window[5];
  for (int k = 0; k < 5; ++k) window[k] = in[i + k - 2];
  for (int end = 4; end >= 2; --end) {
    for (int k = 0; k < end; ++k) {
      uchar smaller = min(window[k], window[k + 1]);
      window[k + 1] = max(window[k], window[k + 1]);
      window[k] = smaller;
    }
  }
  out[i] = window[2];
}
