// Transcendental functions in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void box_muller(global const double* u, global const double* v, global double* normal) {
  size_t i = get_global_id(0);
  double radius = sqrt(-2.0 * log(u[i]));
  double angle = 2.0 * M_PI * v[i];
  normal[2 * i] = radius * cos(angle);
  normal[2 * i + 1] = radius * sin(angle);
}

kernel void reaction_rates(global const double* temperature, global double* rate, double factor,
                           double exponent, double activation, int n) {
  int i = get_global_id(0);
  if (i < n) rate[i] = factor * pow(temperature[i], exponent) * exp(-activation / temperature[i]);
}
