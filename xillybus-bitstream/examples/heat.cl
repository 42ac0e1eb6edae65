// A step of the heat equation on a rod with insulated ends.
kernel void heat(global const float* now, global float* next, float rate, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float left = now[i > 0 ? i - 1 : i];
  float right = now[i < n - 1 ? i + 1 : i];
  next[i] = now[i] + rate * ((left - now[i]) + (right - now[i]));
}
