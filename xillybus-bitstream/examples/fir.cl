// A 16-tap filter on Q15 samples. The taps are fetched once per launch; the samples pass through a window.
#define TAPS 16

kernel void fir(global const short* x, constant short* taps, global short* y, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  long sum = 1 << 14;
  for (int k = 0; k < TAPS; ++k) {
    if (i >= k) sum += x[i - k] * taps[k];
  }
  y[i] = convert_short_sat(sum >> 15);
}
