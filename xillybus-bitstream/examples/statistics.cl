// Updates the least sample, the greatest, and the count of those above a threshold.
kernel void statistics(global const int* samples, global int* summary, int threshold, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  atomic_min(&summary[0], samples[i]);
  atomic_max(&summary[1], samples[i]);
  if (samples[i] > threshold) atomic_inc(&summary[2]);
}
