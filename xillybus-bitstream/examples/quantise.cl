// Floats to 16-bit codes: scaled, rounded to nearest, then split into a step number and what is left.
kernel void quantise(global const float* values, global ushort2* codes, float scale, ushort step) {
  size_t i = get_global_id(0);
  ushort level = convert_ushort_sat_rte(values[i] * scale);
  ushort size = max(step, (ushort)1);
  codes[i] = (ushort2)(level / size, level % size);
}
