// Each kind of operation on halves, for the test that none becomes a call to a conversion routine.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void operations(global half* x, global half4* v, global double* d, global int* n, half s) {
  int i = get_global_id(0);
  half sum = -x[i];
  for (int k = 0; k < n[i]; ++k) sum = sum < s ? sum * x[n[k]] + s : sum / s - (half)k;
  n[i] = (int)sum + isnormal(sum) + isinf(sum) + isnan(s) + isfinite(x[i]) + signbit(sum) + convert_char_sat(sum);
  x[i] = fmax(exp(sum), sqrt(fabs(s))) + fma(sum, sum, (half)d[i]) + floor(sum) + convert_half_rtz(d[i]);
  v[i] = select(normalize(v[i]), copysign(v[i].wzyx, (half4)sum), v[i] > s) + nextafter(v[i], (half4)s);
  d[i] = sum;
}
