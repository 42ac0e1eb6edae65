// A cubic by Horner's rule, modulo 2^32, with its coefficients as arguments.
kernel void polynomial(global const uint* x, global uint* y, uint4 c, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = ((c.w * x[i] + c.z) * x[i] + c.y) * x[i] + c.x;
}
